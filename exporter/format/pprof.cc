#include "exporter/format/pprof.h"

#include <cstdint>
#include <map>
#include <protozero/pbf_writer.hpp>
#include <set>
#include <string_view>
#include <utility>

namespace jvm_exporter {
namespace {

using protozero::pbf_writer;

// The fields of Profile. Those of its parts are numbered from 1 in the order in which they are written here.
constexpr int kSampleType = 1, kSample = 2, kLocation = 4, kFunction = 5, kString = 6;
/// Of Location.
constexpr int kLine = 4;

std::string Pair(std::uint64_t first, std::uint64_t second) {
  std::string bytes;
  pbf_writer message(bytes);
  message.add_uint64(1, first);
  message.add_uint64(2, second);
  return bytes;
}

class Profile {
 public:
  Profile() {
    Text("");
    for (const auto& [type, unit] : {std::pair("inuse_objects", "count"), std::pair("inuse_space", "bytes")}) {
      out_.add_message(kSampleType, Pair(Text(type), Text(unit)));
    }
  }

  void Add(const Survivors& survivors) {
    std::string bytes;
    pbf_writer sample(bytes);
    sample.add_uint64(1, Location(survivors.object_class, 0));
    for (const Frame& frame : survivors.stack)
      sample.add_uint64(1, Location(frame.class_name + "." + frame.method, frame.line));
    for (const std::int64_t value : {survivors.objects, survivors.bytes}) sample.add_int64(2, value);
    out_.add_message(kSample, bytes);
  }

  std::string Finish() && { return std::move(bytes_); }

 private:
  std::uint64_t Text(const std::string& text) {
    const auto [known, is_new] = texts_.try_emplace(text, texts_.size());
    if (is_new) out_.add_string(kString, text);
    return known->second;
  }

  std::uint64_t Location(const std::string& function, int line) {
    // A function's id is the index of its name.
    const std::uint64_t name = Text(function);
    if (functions_.insert(name).second) out_.add_message(kFunction, Pair(name, name));
    const auto [known, is_new] = locations_.try_emplace({name, line}, locations_.size() + 1);
    if (is_new) {
      pbf_writer location(out_, kLocation);
      location.add_uint64(1, known->second);
      location.add_message(kLine, Pair(name, line));
    }
    return known->second;
  }

  std::string bytes_;
  pbf_writer out_{bytes_};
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
