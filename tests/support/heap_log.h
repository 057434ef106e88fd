#pragma once

#include <algorithm>
#include <optional>
#include <string>
#include <vector>

#include "tests/support/gc_log.h"
#include "tests/support/jdks.h"

namespace jvm_exporter::test {

/// All that a log allows a figure to be. It rounds sizes down, some of them to mebibytes.
struct Range {
  double low = 0, high = 0;

  [[nodiscard]] bool Has(double value) const { return low <= value && value <= high; }
  [[nodiscard]] Range Widened(double by) const { return {low - by, high + by}; }
  Range operator+(Range other) const { return {low + other.low, high + other.high}; }
  Range operator-(Range other) const { return {low - other.high, high - other.low}; }
};

inline Range NotNegative(Range range) { return {std::max(range.low, 0.0), std::max(range.high, 0.0)}; }

struct LoggedUsage {
  std::optional<Range> heap, old;
};

/// One collection, or one pause of a concurrent cycle.
struct LoggedCollection {
  LoggedPause::Kind kind = LoggedPause::Kind::kPhase;
  /// The lines that name it and its cause.
  std::string text;
  /// Collections in the same safepoint have the same number.
  int safepoint = 0;
  LoggedUsage before, after;
  /// The change in the number of G1's old regions, without the humongous ones. JDK 8 does not log it.
  std::optional<int> old_regions_gained;
};

/// A cycle of ZGC without generations.
struct LoggedCycle {
  /// Usage at its start, less all that it reclaimed.
  double left = 0;
  double at_end = 0;
};

struct HeapLog {
  std::vector<LoggedCollection> collections;
  std::vector<LoggedCycle> cycles;
  /// 0 unless the collector is G1.
  double region_size = 0;
};

/// Makes a JVM log all that ParseHeapLog needs.
std::vector<std::string> HeapLogFlags(const Runtime& runtime, const std::string& path);

HeapLog ParseHeapLog(Gc gc, const std::string& log);

}  // namespace jvm_exporter::test
