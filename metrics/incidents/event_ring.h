#pragma once

#include <atomic>
#include <cstddef>
#include <cstdint>
#include <vector>

#include "metrics/incidents/event.h"
#include "metrics/model/seq_lock.h"

namespace jvm_exporter {

/// The latest events; the oldest goes when it is full. Writers never wait, for each other or for a reader.
class EventRing {
 public:
  explicit EventRing(std::size_t capacity) : slots_(capacity) {}

  /// Gives the event its sequence number. Safe inside a GC pause.
  void Push(Event event) noexcept;

  /// A sequence number for an event that is kept elsewhere.
  std::uint64_t TakeNumber() noexcept { return ++pushed_; }

  /// Oldest first.
  [[nodiscard]] std::vector<Event> Read() const;

 private:
  struct Slot {
    std::atomic_flag being_written;
    SeqLock<Event> event;
  };

  std::atomic<std::uint64_t> pushed_ = 0;
  std::vector<Slot> slots_;
};

}  // namespace jvm_exporter
