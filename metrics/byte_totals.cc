#include "metrics/byte_totals.h"

#include <algorithm>

#include "metrics/catalog/gc.h"

namespace jvm_exporter {

void ByteTotals::ObservePause(Bytes heap_before, Bytes heap_after) noexcept {
  const Bytes grown = std::max<Bytes>(heap_before - heap_after_last_pause_, 0);
  allocated_by_growth_.store(std::max<Bytes>(allocated_by_growth_, 0) + grown, std::memory_order_release);
  heap_after_last_pause_ = heap_after;
}

void ByteTotals::DeriveFreed(Bytes heap_used) noexcept {
  const Bytes allocated = allocated_by_jvm_;
  if (allocated != kNotCounted) RaiseTo(freed_, std::max<Bytes>(allocated - heap_used, 0));
}

void ByteTotals::CollectInto(Snapshot& out) const {
  const Bytes by_jvm = allocated_by_jvm_;
  const Bytes allocated = by_jvm != kNotCounted ? by_jvm : allocated_by_growth_.load();
  if (allocated != kNotCounted) out.Add(family::kGcAllocated, {}, allocated);
  if (const Bytes freed = freed_; freed != kNotCounted) out.Add(family::kGcFreed, {"all"}, freed);
}

}  // namespace jvm_exporter
