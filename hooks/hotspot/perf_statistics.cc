#include "hooks/hotspot/perf_statistics.h"

#include "hooks/hotspot/perf_metrics.h"
#include "metrics/catalog/hotspot.h"

namespace jvm_exporter {
namespace {

constexpr PerfMetric kCompilerMetrics[] = {
    {"sun.ci.standardCompiles", family::kCompilations, Unit::kCount, "standard"},
    {"sun.ci.osrCompiles", family::kCompilations, Unit::kCount, "osr"},
    {"sun.ci.totalBailouts", family::kCompilationBailouts},
    {"sun.ci.totalInvalidates", family::kCompilationInvalidations},
    {"sun.ci.standardBytes", family::kCompilationBytecode, Unit::kCount, "standard"},
    {"sun.ci.osrBytes", family::kCompilationBytecode, Unit::kCount, "osr"},
    {"sun.ci.nmethodCodeSize", family::kCompilationCode},
    {"sun.ci.nmethodSize", family::kCompilationOutput},
};

constexpr PerfMetric kMonitorMetrics[] = {
    {"sun.rt._sync_ContendedLockAttempts", family::kMonitorContentions},
    {"sun.rt._sync_Inflations", family::kMonitorInflations},
};

constexpr PerfMetric kLastCollectionMetrics[] = {
    {"sun.gc.policy.tenuringThreshold", family::kGcTenuringThreshold},
    {"sun.gc.tlab.fills", family::kTlabRefills},
    {"sun.gc.tlab.slowAlloc", family::kTlabSlowAllocations},
};

}  // namespace

void AddCompilerStatistics(const PerfData& perf, Snapshot& out) { AddPerfMetrics(perf, kCompilerMetrics, out); }

void AddMonitorStatistics(const PerfData& perf, Snapshot& out) { AddPerfMetrics(perf, kMonitorMetrics, out); }

void AddGcWork(const PerfData& perf, Snapshot& out) {
  // Each collection overwrites these, and before the first they are 0.
  if (perf.Long("sun.gc.tlab.fills").value_or(0) == 0) return;
  AddPerfMetrics(perf, kLastCollectionMetrics, out);
  // PerfData calls these bytes, but they are words. JDK 8 and 11 have the waste at refills in two parts.
  const auto bytes = [&](std::string_view name) {
    return static_cast<double>(perf.Long(name).value_or(0)) * sizeof(void*);
  };
  out.Add(family::kTlabWaste, {"gc"}, bytes("sun.gc.tlab.gcWaste"));
  out.Add(family::kTlabWaste, {"refill"},
          bytes("sun.gc.tlab.refillWaste") + bytes("sun.gc.tlab.slowWaste") + bytes("sun.gc.tlab.fastWaste"));
}

}  // namespace jvm_exporter
