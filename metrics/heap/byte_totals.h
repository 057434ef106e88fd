#pragma once

#include <atomic>
#include <optional>

#include "metrics/heap/records.h"
#include "metrics/model/recent_max.h"
#include "metrics/model/snapshot.h"

namespace jvm_exporter {

/// The bytes allocated in the whole heap, and those freed from it by collectors that work outside pauses.
/// All that is `noexcept` is safe inside a GC pause.
class ByteTotals final : public Scrapeable {
 public:
  /// The usage of some pools at the start and at the end of a pause.
  struct Change {
    Bytes before;
    Bytes after;
  };

  /// Counts growth since the previous pause as allocated, given what was freed from those pools meanwhile.
  void ObservePause(Change change, Bytes freed_meanwhile) noexcept;

  /// What has left the old pool since the previous pause, as it does in G1's Cleanup on JDK 8, which calls no hook.
  Bytes UnseenCleanup(Change old, Bytes heap_max) noexcept;

  /// How much of a fall in the heap's usage was the application's. A pause can leave the heap fuller than it found it,
  /// with padding or second copies; that is a negative fall, and is taken off the next ones.
  Bytes Freed(Bytes fall) noexcept;

  /// The JVM's own count, which replaces ours: it leaves out the padding of regions and misses no concurrent phase.
  void SetAllocated(Bytes total) noexcept;
  /// That count has stopped. Ours differs from it and cannot take over, so neither is shown until it goes on.
  void WithdrawAllocated() noexcept { jvm_count_is_stale_ = true; }

  /// Takes all that was allocated and is no longer in the heap as freed, by `gc`, which must be a literal.
  void DeriveFreed(Bytes heap_used, const char* gc) noexcept;

  void AddTo(Snapshot& out) const override;

 private:
  static constexpr Bytes kNotCounted = -1;

  [[nodiscard]] Bytes allocated() const noexcept;

  Bytes after_last_pause_ = 0;
  Bytes old_after_last_pause_ = 0;
  Bytes added_by_pauses_ = 0;
  std::atomic<Bytes> allocated_by_growth_ = kNotCounted;
  std::atomic<Bytes> allocated_by_jvm_ = kNotCounted;
  std::atomic<bool> jvm_count_is_stale_ = false;
  std::atomic<Bytes> freed_ = kNotCounted;
  std::atomic<const char*> freed_by_ = "";
};

}  // namespace jvm_exporter
