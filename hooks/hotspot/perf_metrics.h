#pragma once

#include <cstdint>
#include <span>
#include <string_view>

#include "hooks/hotspot/perf_data.h"
#include "metrics/model/snapshot.h"

namespace jvm_exporter {

enum class Unit : std::uint8_t { kCount, kTicks };

/// A PerfData counter that is a series as it stands.
struct PerfMetric {
  std::string_view counter;
  const Family& family;
  Unit unit = Unit::kCount;
  /// The value of the family's one label, if it has one.
  std::string_view label{};
};

/// Adds those of `metrics` that this JVM has.
void AddPerfMetrics(const PerfData& perf, std::span<const PerfMetric> metrics, Snapshot& out);

/// 8, 11, 17 and so on; 0 if PerfData does not say.
int JdkVersion(const PerfData& perf);

// The areas that the agent and host mode both take from PerfData.
void AddClassCounts(const PerfData& perf, Snapshot& out);
void AddThreadCounts(const PerfData& perf, Snapshot& out);
void AddCompilationTime(const PerfData& perf, Snapshot& out);
void AddSafepoints(const PerfData& perf, Snapshot& out);

}  // namespace jvm_exporter
