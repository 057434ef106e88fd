#include "metrics/byte_totals.h"

#include <algorithm>

#include "metrics/catalog/gc.h"

namespace jvm_exporter {

void ByteTotals::ObservePause(Bytes before, Bytes after) noexcept {
  const Bytes grown = std::max<Bytes>(before - after_last_pause_, 0);
  allocated_by_growth_.store(std::max<Bytes>(allocated_by_growth_, 0) + grown, std::memory_order_release);
  after_last_pause_ = after;
}

void ByteTotals::DeriveFreed(Bytes heap_used) noexcept {
  if (const Bytes total = allocated(); total != kNotCounted) RaiseTo(freed_, std::max<Bytes>(total - heap_used, 0));
}

Bytes ByteTotals::allocated() const noexcept {
  const Bytes by_jvm = allocated_by_jvm_;
  return by_jvm != kNotCounted ? by_jvm : allocated_by_growth_.load();
}

void ByteTotals::CollectInto(Snapshot& out) const {
  if (const Bytes total = allocated(); total != kNotCounted) out.Add(family::kGcAllocated, {}, total);
  if (const Bytes freed = freed_; freed != kNotCounted) out.Add(family::kGcFreed, {"all"}, freed);
}

}  // namespace jvm_exporter
