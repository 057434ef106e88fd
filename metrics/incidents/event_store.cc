#include "metrics/incidents/event_store.h"

#include <algorithm>
#include <iterator>
#include <optional>
#include <span>
#include <type_traits>

#include "metrics/catalog/runtime.h"

namespace jvm_exporter {
namespace {

/// For two of the same type.
bool AreAlike(const Event& one, const Event& other) noexcept {
  if (const auto* crossing = std::get_if<CrossingEvent>(&one.what)) {
    const auto* second = std::get_if<CrossingEvent>(&other.what);
    return crossing->threshold.view() == second->threshold.view() && crossing->pool.view() == second->pool.view();
  }
  const auto* error = std::get_if<OutOfMemoryEvent>(&one.what);
  return error == nullptr || error->resource.view() == std::get_if<OutOfMemoryEvent>(&other.what)->resource.view();
}

/// A merged entry has the figures of its first incident, but the length of its longest stall and the cause of its last.
void Merge(Event& into, const Event& event) noexcept {
  ++into.count;
  into.last_time = event.time;
  auto* stall = std::get_if<StallEvent>(&into.what);
  const auto* next = std::get_if<StallEvent>(&event.what);
  if (stall != nullptr) *stall = {std::max(stall->duration, next->duration), next->from_outside};
}

Event EventOf(const EventStore::Collection& stored) {
  CollectionEvent collection{stored.gc};
  if (stored.cause != nullptr) collection.cause = stored.cause;
  if (stored.pause.count() >= 0) collection.pause = stored.pause;
  if (stored.heap_before >= 0) collection.heap_before = stored.heap_before;
  if (stored.heap_after >= 0) collection.heap_after = stored.heap_after;
  return {stored.sequence, stored.time, collection};
}

}  // namespace

EventStore::EventStore(std::size_t capacity, Watched watched)
    : collections_(watched == Watched::kClosely ? capacity : 0),
      polled_(watched == Watched::kClosely ? 0 : capacity),
      overflow_(watched == Watched::kClosely ? capacity : 0) {
  static_assert(std::is_same_v<std::variant_alternative_t<0, decltype(Event::what)>, CrossingEvent>);
  for (Shelf& shelf : std::span(shelves_).first(watched == Watched::kClosely ? shelves_.size() : 1))
    shelf.entries = std::vector<SeqLock<Entry>>(std::max<std::size_t>(capacity / 16, 1));
}

[[gnu::hot, gnu::flatten]] void EventStore::PushCollection(Collection collection) noexcept {
  collection.sequence = ++sequence_;
  collections_.Push(collection);
  polled_.Push({collection.time, collection.gc, collection.heap_after, collection.sequence});
}

std::uint64_t EventStore::Push(Event event) noexcept {
  if (!event.is_incident() || shelves_[event.what.index()].entries.empty()) return 0;
  Shelf& shelf = shelves_[event.what.index()];
  shelf.last_time = event.time;
  // Rather than wait for another writer, it is kept apart, and is never merged.
  if (shelf.being_written.test_and_set(std::memory_order_acquire)) {
    event.sequence = ++sequence_;
    overflow_.Push(event);
    return 0;
  }
  const std::uint64_t sequence = Shelve(shelf, event);
  shelf.being_written.clear(std::memory_order_release);
  ++incident_count_;
  return sequence;
}

std::uint64_t EventStore::Shelve(Shelf& shelf, Event event) noexcept {
  const std::size_t size = shelf.entries.size();
  int place = 1;
  for (std::size_t age = 1; age <= std::min(shelf.written, size); ++age) {
    SeqLock<Entry>& slot = shelf.entries[(shelf.written - age) % size];
    std::optional<Entry> entry = slot.Load();
    if (!entry || !AreAlike(entry->event, event)) continue;
    if (event.time - entry->event.latest_time() > kStormGap) break;
    place = entry->place_in_storm + 1;
    if (place <= kSeparateInAStorm) break;
    Merge(entry->event, event);
    slot.Store(*entry);
    return 0;
  }
  event.sequence = ++sequence_;
  shelf.entries[shelf.written++ % size].Store({event, place});
  return event.sequence;
}

std::vector<Event> EventStore::Read() const {
  std::vector<Event> events = overflow_.Read();
  std::ranges::transform(collections_.Read(), std::back_inserter(events), EventOf);
  for (const auto& [time, gc, heap_after, sequence] : polled_.Read())
    events.push_back(EventOf({.time = time, .gc = gc, .heap_after = heap_after, .sequence = sequence}));
  std::ranges::copy(Incidents(), std::back_inserter(events));
  std::ranges::sort(events, {}, &Event::sequence);
  return events;
}

std::vector<Event> EventStore::Incidents() const {
  std::vector<Event> events;
  for (const Shelf& shelf : shelves_) {
    for (const SeqLock<Entry>& slot : shelf.entries) {
      if (const std::optional<Entry> entry = slot.Load()) events.push_back(entry->event);
    }
  }
  std::ranges::sort(events, {}, &Event::sequence);
  return events;
}

void EventStore::AddTo(Snapshot& out) const {
  for (const Shelf& shelf : shelves_) {
    const std::optional<Entry> any = shelf.entries.empty() ? std::nullopt : shelf.entries[0].Load();
    if (any) out.Add(family::kLastIncident, {any->event.type()}, Seconds(shelf.last_time.load().time_since_epoch()));
  }
}

}  // namespace jvm_exporter
