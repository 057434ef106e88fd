#include "metrics/heap/byte_totals.h"

#include <algorithm>
#include <utility>

#include "metrics/catalog/gc.h"

namespace jvm_exporter {

[[gnu::hot]] void ByteTotals::ObservePause(Change change, Bytes freed_meanwhile) noexcept {
  const Bytes grown = std::max<Bytes>(change.before + freed_meanwhile - after_last_pause_, 0);
  allocated_by_growth_.store(std::max<Bytes>(allocated_by_growth_, 0) + grown, std::memory_order_release);
  after_last_pause_ = change.after;
}

[[gnu::hot]] Bytes ByteTotals::UnseenCleanup(Change old, Bytes heap_max) noexcept {
  // Between pauses, G1 can book up to one region of the old pool to eden. A default region is no larger than this.
  const Bytes region = std::max(heap_max / 1024, Bytes{1} << 20);
  const Bytes gone = std::exchange(old_after_last_pause_, old.after) - old.before;
  return gone > region ? gone : 0;
}

[[gnu::hot]] Bytes ByteTotals::Freed(Bytes fall) noexcept {
  const Bytes net = fall - added_by_pauses_;
  added_by_pauses_ = std::max<Bytes>(-net, 0);
  return std::max<Bytes>(net, 0);
}

void ByteTotals::SetAllocated(Bytes total) noexcept {
  // Our own count may have been shown until now, and may be ahead.
  RaiseTo(allocated_by_jvm_, std::max(total, allocated()));
  jvm_count_is_stale_ = false;
}

void ByteTotals::DeriveFreed(Bytes heap_used, const char* gc) noexcept {
  freed_by_ = gc;
  if (const Bytes total = allocated(); total != kNotCounted) RaiseTo(freed_, std::max<Bytes>(total - heap_used, 0));
}

Bytes ByteTotals::allocated() const noexcept {
  const Bytes by_jvm = allocated_by_jvm_;
  return by_jvm != kNotCounted ? by_jvm : allocated_by_growth_.load();
}

void ByteTotals::AddTo(Snapshot& out) const {
  if (jvm_count_is_stale_ && allocated_by_jvm_ != kNotCounted) return;
  if (const Bytes total = allocated(); total != kNotCounted) out.Add(family::kGcAllocated, {}, total);
  if (const Bytes freed = freed_; freed != kNotCounted) out.Add(family::kGcFreed, {freed_by_.load()}, freed);
}

}  // namespace jvm_exporter
