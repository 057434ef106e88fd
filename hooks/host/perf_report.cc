#include "hooks/host/perf_report.h"

#include <array>

#include "hooks/hotspot/perf_heap.h"
#include "hooks/hotspot/perf_metrics.h"
#include "hooks/hotspot/perf_statistics.h"
#include "hooks/jvm/collector_rules.h"
#include "metrics/catalog/memory.h"
#include "metrics/catalog/runtime.h"

namespace jvm_exporter {
namespace {

void AddRuntimeInfo(const PerfData& perf, Snapshot& out) {
  // PerfData has neither java.runtime.name nor java.runtime.version, which the agent shows.
  out.Add(
      family::kRuntimeInfo,
      {perf.Text("java.property.java.vm.name").substr(0, 128), perf.Text("java.property.java.vm.vendor").substr(0, 128),
       perf.Text("java.property.java.version").substr(0, 128)},
      1);
}

void AddKnownCollections(const PerfData& perf, Snapshot& out) {
  if (RulesOf(perf) != nullptr) AddCollectionCounts(perf, out);
}

struct PerfArea {
  /// Its name in `collectors:`.
  const char* source;
  void (*add)(const PerfData&, Snapshot&);
};

constexpr PerfArea kAreas[] = {
    {"compiler", AddCompilerStatistics}, {"monitors", AddMonitorStatistics}, {"gc_work", AddGcWork},
    {"runtime", AddRuntimeInfo},         {"classes", AddClassCounts},        {"threads", AddThreadCounts},
    {"compilation", AddCompilationTime}, {"safepoints", AddSafepoints},      {"gc_collections", AddKnownCollections},
};

/// Eden can fill and be emptied many times between two polls.
constexpr std::array kNeedEveryPause = {&family::kPoolAllocated, &family::kPoolBeforeCollection};
constexpr std::array kNeedWatching = {&family::kPoolAllocated, &family::kPoolPeakUsed, &family::kPoolPeakCommitted,
                                      &family::kPoolPeakMax, &family::kPoolRecentPeak};

}  // namespace

void AddPerfCounters(const PerfData& perf, const AllSourceSettings& settings, Snapshot& out) {
  for (const PerfArea& area : kAreas) {
    if (settings.at(area.source).enabled) area.add(perf, out);
  }
}

void AddPolledHeap(const HeapModel& heap, Snapshot& out) {
  heap.AddTo(out);
  for (const Family* family : kNeedEveryPause) out.Erase(*family);
}

void EraseWhatNeedsWatching(Snapshot& values) {
  for (const Family* family : kNeedWatching) values.Erase(*family);
}

Snapshot ReportOnce(const PerfData& perf, const AllSourceSettings& settings) {
  Snapshot out;
  AddPerfCounters(perf, settings, out);
  if (!settings.at("memory").enabled) return out;
  const CollectorRules* rules = RulesOf(perf);
  if (rules == nullptr) return out;
  HeapModel heap({}, 1);
  heap.Observe(PerfHeap(perf, rules, heap).Sample(perf));
  heap.AddTo(out);
  EraseWhatNeedsWatching(out);
  return out;
}

}  // namespace jvm_exporter
