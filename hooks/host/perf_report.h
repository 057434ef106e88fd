#pragma once

#include "hooks/hotspot/perf_data.h"
#include "hooks/source/source_options.h"
#include "metrics/heap/heap_model.h"

// What can honestly be told of a JVM from outside it.

namespace jvm_exporter {

/// Adds all that is read straight from PerfData, for those sources that `settings` has switched on.
void AddPerfCounters(const PerfData& perf, const AllSourceSettings& settings, Snapshot& out);

/// Adds a heap that is polled, without what only seeing each pause can count.
void AddPolledHeap(const HeapModel& heap, Snapshot& out);

/// All that one look at PerfData tells, which has no peaks and no crossings. Throws std::runtime_error if it is
/// damaged.
Snapshot ReportOnce(const PerfData& perf, const AllSourceSettings& settings);

/// For values from a single look.
void EraseWhatNeedsWatching(Snapshot& values);

}  // namespace jvm_exporter
