#pragma once

#include <atomic>
#include <optional>

#include "metrics/recent_max.h"
#include "metrics/records.h"
#include "metrics/snapshot.h"

namespace jvm_exporter {

/// The bytes allocated in the whole heap, and those freed from it by collectors that work outside pauses.
/// All that is `noexcept` is safe inside a GC pause.
class ByteTotals final : public Collector {
 public:
  /// Counts growth since the previous pause as allocated. Give it the pools in which nothing is freed between pauses.
  void ObservePause(Bytes before, Bytes after) noexcept;

  /// The JVM's own count, which replaces ours: it leaves out the padding of regions and misses no concurrent phase.
  void SetAllocated(Bytes total) noexcept { RaiseTo(allocated_by_jvm_, total); }

  /// Takes all that was allocated and is no longer in the heap as freed.
  void DeriveFreed(Bytes heap_used) noexcept;

  void CollectInto(Snapshot& out) const override;

 private:
  static constexpr Bytes kNotCounted = -1;

  [[nodiscard]] Bytes allocated() const noexcept;

  Bytes after_last_pause_ = 0;
  std::atomic<Bytes> allocated_by_growth_ = kNotCounted;
  std::atomic<Bytes> allocated_by_jvm_ = kNotCounted;
  std::atomic<Bytes> freed_ = kNotCounted;
};

}  // namespace jvm_exporter
