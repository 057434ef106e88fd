#pragma once

#include <algorithm>
#include <atomic>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <vector>

#include "metrics/model/seq_lock.h"

namespace jvm_exporter {

/// The latest entries, which have a `sequence`; the oldest goes when it is full. Writers never wait, for each other or
/// for a reader.
template <typename Entry>
class EventRing {
 public:
  explicit EventRing(std::size_t capacity) : slots_(capacity) {}

  /// Safe inside a GC pause. Without room it keeps nothing.
  void Push(const Entry& entry) noexcept {
    if (slots_.empty()) return;
    Slot& slot = slots_[pushed_++ % slots_.size()];
    // Another writer is here only if it slept through a whole lap of the ring. Losing an entry beats waiting for it.
    if (slot.being_written.test_and_set(std::memory_order_acquire)) return;
    slot.entry.Store(entry);
    slot.being_written.clear(std::memory_order_release);
  }

  /// Has the processor fetch the slot that is next.
  void Prefetch() const noexcept {
    if (!slots_.empty()) __builtin_prefetch(&slots_[pushed_ % slots_.size()], 1);
  }

  /// By their sequence numbers.
  [[nodiscard]] std::vector<Entry> Read() const {
    std::vector<Entry> entries;
    for (const Slot& slot : slots_) {
      if (const std::optional<Entry> entry = slot.entry.Load()) entries.push_back(*entry);
    }
    std::ranges::sort(entries, {}, &Entry::sequence);
    return entries;
  }

 private:
  struct Slot {
    std::atomic_flag being_written;
    SeqLock<Entry> entry;
  };

  std::atomic<std::uint64_t> pushed_ = 0;
  std::vector<Slot> slots_;
};

}  // namespace jvm_exporter
