#pragma once

#include <atomic>

#include "metrics/heap/records.h"

namespace jvm_exporter {

/// Decides whether the heap is too full for the exporter to allocate in it. Lock-free.
class HeapRoom {
 public:
  /// A small heap runs out well below 95%, because a few regions or pages of it stay out of the application's reach.
  static bool IsAmple(Bytes used, Bytes max) noexcept { return Share(used, max) <= 0.75 || max - used >= kAmpleRoom; }

  void NoteFullCollection() noexcept { collected_ = true; }
  void NoteOutOfMemory() noexcept { exhausted_ = true; }

  /// True from a full collection or an OutOfMemoryError until Judge finds room.
  [[nodiscard]] bool in_doubt() const noexcept { return collected_ || exhausted_; }

  /// For one thread.
  void Judge(Bytes used, Bytes max) noexcept {
    const bool collected = collected_.exchange(false);
    const bool exhausted = exhausted_.exchange(false);
    const bool full = ((collected || exhausted) && Share(used, max) > 0.95) || (exhausted && !IsAmple(used, max));
    if (full && collected) collected_ = true;
    if (full && exhausted) exhausted_ = true;
  }

 private:
  static constexpr Bytes kAmpleRoom = Bytes{16} << 20;

  static double Share(Bytes used, Bytes max) noexcept { return static_cast<double>(used) / static_cast<double>(max); }

  std::atomic<bool> collected_ = false;
  std::atomic<bool> exhausted_ = false;
};

}  // namespace jvm_exporter
