#pragma once

#include <array>
#include <atomic>
#include <chrono>
#include <cstddef>
#include <cstdint>
#include <variant>
#include <vector>

#include "metrics/incidents/event.h"
#include "metrics/incidents/event_ring.h"
#include "metrics/model/snapshot.h"

namespace jvm_exporter {

/// Whether each of a JVM's pauses is reported, or it is only polled from outside, as thousands may be.
enum class Watched : std::uint8_t { kClosely, kByPolling };

/// One JVM's events. Each type of incident has room of its own, so that neither collections nor a storm of another type
/// push it out. Writers never wait, for each other or for a reader.
class EventStore final : public Scrapeable {
 public:
  /// After this many alike, each within kStormGap of the one before, further ones are merged into the last.
  static constexpr int kSeparateInAStorm = 5;
  static constexpr std::chrono::minutes kStormGap{1};

  /// A CollectionEvent in a quarter of the room. Its texts must outlive the store. What is not known is null or
  /// negative.
  struct Collection {
    WallTime time;
    const char* gc = "";
    const char* cause = nullptr;
    std::chrono::nanoseconds pause{-1};
    Bytes heap_before = -1, heap_after = -1;
    std::uint64_t sequence = 0;
  };

  /// It keeps that many collections, and a sixteenth as many incidents of each type. A JVM that is only polled has one
  /// writer, no pauses and no incidents but crossings, and the store has no room for more.
  explicit EventStore(std::size_t capacity, Watched watched = Watched::kClosely);

  /// Returns the incident's sequence number if it has an entry of its own, and otherwise 0. Both are safe inside a GC
  /// pause.
  std::uint64_t Push(Event event) noexcept;
  void PushCollection(Collection collection) noexcept;
  void Prefetch() const noexcept { collections_.Prefetch(); }

  /// In the order of their sequence numbers.
  [[nodiscard]] std::vector<Event> Read() const;
  [[nodiscard]] std::vector<Event> Incidents() const;

  /// Rises once an incident can be read, a merged one too.
  [[nodiscard]] std::uint64_t incident_count() const noexcept { return incident_count_; }

  /// When the last incident of each type was.
  void AddTo(Snapshot& out) const override;

 private:
  /// All that polling can tell of a Collection.
  struct PolledCollection {
    WallTime time;
    const char* gc = "";
    Bytes heap_after = -1;
    std::uint64_t sequence = 0;
  };

  struct Entry {
    Event event;
    /// From 1, among those alike that followed each other closely.
    int place_in_storm = 1;
  };

  struct Shelf {
    std::atomic_flag being_written;
    std::vector<SeqLock<Entry>> entries;
    std::size_t written = 0;
    std::atomic<WallTime> last_time = WallTime{};
  };

  /// For the one thread that is writing to the shelf.
  std::uint64_t Shelve(Shelf& shelf, Event event) noexcept;

  std::atomic<std::uint64_t> sequence_ = 0;
  /// Only one of these two has room.
  EventRing<Collection> collections_;
  EventRing<PolledCollection> polled_;
  /// Incidents that found their shelf being written.
  EventRing<Event> overflow_;
  std::atomic<std::uint64_t> incident_count_ = 0;
  std::array<Shelf, std::variant_size_v<decltype(Event::what)> - 1> shelves_;
};

}  // namespace jvm_exporter
