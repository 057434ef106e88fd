#pragma once

// The differential test: a JVM runs a script with a GC log, and the exporter's figures are compared with the log's.

#include <algorithm>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "tests/support/heap_log.h"
#include "tests/support/jvm.h"

namespace jvm_exporter::test {

struct Limit {
  /// `old` or `heap`.
  std::string pool;
  std::string kind;
  int mib;

  /// As in "old_usage_300".
  [[nodiscard]] std::string Name() const { return pool + "_" + kind + "_" + std::to_string(mib); }
};

struct Plan {
  Runtime runtime;
  Strings flags;
  /// Thresholds, besides the defaults.
  std::vector<Limit> limits;
  /// Commands of Shapes.java and Heap.java.
  Strings script;

  [[nodiscard]] bool Has(const std::string& flag) const { return std::ranges::count(flags, flag) != 0; }
  [[nodiscard]] std::string Text() const;
};

/// The same on every machine. Nothing if its JDK is not installed.
std::optional<Plan> DrawPlan(std::uint32_t seed);

/// A pause as /events has it.
struct ReportedPause {
  std::string cause;
  std::optional<double> before, after;
};

struct Outcome {
  /// One after each command. The last is of the JVM at rest, after two more collections of everything.
  std::vector<Scrape> scrapes;
  std::vector<ReportedPause> pauses;
  /// By the workload's own count.
  double allocated = 0;
  HeapLog log;
  std::string log_text;
};

/// Throws std::runtime_error if the JVM fails or runs out of memory.
Outcome RunPlan(const Plan& plan);

/// A sentence for each figure that is not what the log implies.
Strings Disagreements(const Plan& plan, const Outcome& outcome);

}  // namespace jvm_exporter::test
