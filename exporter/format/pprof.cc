#include "exporter/format/pprof.h"

#include <cstdint>
#include <map>
#include <set>
#include <string_view>
#include <utility>

namespace jvm_exporter {
namespace {

/// A protobuf message. A repeated field is one that is given again.
class Message {
 public:
  Message& Number(int field, std::uint64_t value) {
    Varint(field << 3);
    Varint(value);
    return *this;
  }

  Message& Bytes(int field, std::string_view bytes) {
    Varint(field << 3 | 2);
    Varint(bytes.size());
    bytes_ += bytes;
    return *this;
  }

  Message& Part(int field, const Message& part) { return Bytes(field, part.bytes_); }

  std::string Finish() && { return std::move(bytes_); }

 private:
  void Varint(std::uint64_t value) {
    for (; value >= 0x80; value >>= 7) bytes_.push_back(static_cast<char>(value | 0x80));
    bytes_.push_back(static_cast<char>(value));
  }

  std::string bytes_;
};

// The fields of Profile. Those of its parts are numbered from 1 in the order in which they are written here.
constexpr int kSampleType = 1, kSample = 2, kLocation = 4, kFunction = 5, kString = 6;
/// Of Location.
constexpr int kLine = 4;

class Profile {
 public:
  Profile() {
    Text("");
    for (const auto& [type, unit] : {std::pair("inuse_objects", "count"), std::pair("inuse_space", "bytes")}) {
      out_.Part(kSampleType, Message().Number(1, Text(type)).Number(2, Text(unit)));
    }
  }

  void Add(const Survivors& survivors) {
    Message sample;
    sample.Number(1, Location(survivors.object_class, 0));
    for (const Frame& frame : survivors.stack)
      sample.Number(1, Location(frame.class_name + "." + frame.method, frame.line));
    out_.Part(kSample, sample.Number(2, survivors.objects).Number(2, survivors.bytes));
  }

  std::string Finish() && { return std::move(out_).Finish(); }

 private:
  std::uint64_t Text(const std::string& text) {
    const auto [known, is_new] = texts_.try_emplace(text, texts_.size());
    if (is_new) out_.Bytes(kString, text);
    return known->second;
  }

  std::uint64_t Location(const std::string& function, int line) {
    // A function's id is the index of its name.
    const std::uint64_t name = Text(function);
    if (functions_.insert(name).second) out_.Part(kFunction, Message().Number(1, name).Number(2, name));
    const auto [known, is_new] = locations_.try_emplace({name, line}, locations_.size() + 1);
    if (is_new)
      out_.Part(kLocation, Message().Number(1, known->second).Part(kLine, Message().Number(1, name).Number(2, line)));
    return known->second;
  }

  Message out_;
  std::map<std::string, std::uint64_t> texts_;
  std::set<std::uint64_t> functions_;
  std::map<std::pair<std::uint64_t, int>, std::uint64_t> locations_;
};

}  // namespace

std::string EncodePprof(const HeapProfile& profile) {
  Profile out;
  for (const Survivors& survivors : profile) out.Add(survivors);
  return std::move(out).Finish();
}

}  // namespace jvm_exporter
