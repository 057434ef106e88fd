#pragma once

#include <cstdint>
#include <span>
#include <string_view>
#include <vector>

#include "hooks/hotspot/perf_data.h"

namespace jvm_exporter::test {

/// A copy of a PerfData file whose counters can be moved, as a running JVM moves them.
class EditablePerfData {
 public:
  /// Throws what PerfData throws.
  explicit EditablePerfData(std::string_view file) : words_(Aligned(file)), perf_(std::as_bytes(std::span(words_))) {}

  [[nodiscard]] const PerfData& perf() const { return perf_; }

  /// False if there is no such counter.
  bool Add(std::string_view name, std::uint64_t amount) {
    const std::optional<PerfValue> counter = perf_.FindLong(name);
    if (!counter) return false;
    words_.at((counter->Text().data() - reinterpret_cast<const char*>(words_.data())) / sizeof(words_[0])) += amount;
    return true;
  }

 private:
  static std::vector<std::uint64_t> Aligned(std::string_view file) {
    std::vector<std::uint64_t> words(file.size() / sizeof(std::uint64_t));
    file.copy(reinterpret_cast<char*>(words.data()), words.size() * sizeof(words[0]));
    return words;
  }

  std::vector<std::uint64_t> words_;
  PerfData perf_;
};

}  // namespace jvm_exporter::test
