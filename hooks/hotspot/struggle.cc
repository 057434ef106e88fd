#include "hooks/hotspot/struggle.h"

#include <stdexcept>
#include <utility>

#include "metrics/catalog/gc.h"

namespace jvm_exporter {
namespace {

double Total(const HeapModel& heap, const Family& family) {
  Snapshot values;
  heap.AddTo(values);
  return values.Total(family).value_or(0);
}

}  // namespace

StruggleCheck::StruggleCheck(const HeapModel& heap, Clock::time_point now)
    : heap_(heap), since_(now), paused_before_(Total(heap, family::kGcPause)) {}

void StruggleCheck::RequireHealthy(Clock::time_point now) {
  const double paused = Total(heap_, family::kGcPause);
  if (paused - std::exchange(paused_before_, paused) > Seconds(now - std::exchange(since_, now)) / 10) {
    throw std::runtime_error("skipped, because GC pauses take over a tenth of the JVM's time");
  }
  const Bytes max = heap_.pool(HeapModel::kHeap).limits().max.value_or(kUndefined);
  if (max > 0 && Total(heap_, family::kGcLiveData) > 0.85 * static_cast<double>(max)) {
    throw std::runtime_error("skipped, because live data fills over 85% of the heap");
  }
}

}  // namespace jvm_exporter
