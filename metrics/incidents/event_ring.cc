#include "metrics/incidents/event_ring.h"

#include <algorithm>

namespace jvm_exporter {

[[gnu::hot]] void EventRing::Push(Event event) noexcept {
  event.sequence = ++pushed_;
  Slot& slot = slots_[event.sequence % slots_.size()];
  // Another writer is here only if it slept through a whole lap of the ring. Losing an entry beats waiting for it.
  if (slot.being_written.test_and_set(std::memory_order_acquire)) return;
  slot.event.Store(event);
  slot.being_written.clear(std::memory_order_release);
}

std::vector<Event> EventRing::Read() const {
  const std::uint64_t last = pushed_;
  std::vector<Event> events;
  for (std::uint64_t sequence = last - std::min<std::uint64_t>(last, slots_.size()) + 1; sequence <= last; ++sequence) {
    const std::optional<Event> event = slots_[sequence % slots_.size()].event.Load();
    if (event && event->sequence == sequence) events.push_back(*event);
  }
  return events;
}

}  // namespace jvm_exporter
