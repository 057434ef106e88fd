#pragma once

#include "hooks/hotspot/perf_data.h"
#include "metrics/model/snapshot.h"

namespace jvm_exporter {

// Each adds what this JVM counts. JDK 25 does not count monitors, and no JDK counts compilations under -Xint.
void AddCompilerStatistics(const PerfData& perf, Snapshot& out);
void AddMonitorStatistics(const PerfData& perf, Snapshot& out);
void AddGcWork(const PerfData& perf, Snapshot& out);

}  // namespace jvm_exporter
