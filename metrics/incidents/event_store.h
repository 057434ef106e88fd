#pragma once

#include <array>
#include <atomic>
#include <chrono>
#include <cstddef>
#include <cstdint>
#include <variant>
#include <vector>

#include "metrics/incidents/event_ring.h"
#include "metrics/model/snapshot.h"

namespace jvm_exporter {

/// One JVM's events. Each type of incident has room of its own, so that neither collections nor a storm of another type
/// push it out. Writers never wait, for each other or for a reader.
class EventStore final : public Scrapeable {
 public:
  /// After this many alike, each within kStormGap of the one before, further ones are merged into the last.
  static constexpr int kSeparateInAStorm = 5;
  static constexpr std::chrono::minutes kStormGap{1};

  /// It keeps that many collections, and a sixteenth as many incidents of each type.
  explicit EventStore(std::size_t capacity);

  /// Returns the sequence number of an incident that has an entry of its own, and otherwise 0. Safe inside a GC pause.
  std::uint64_t Push(Event event) noexcept;

  /// In the order of their sequence numbers.
  [[nodiscard]] std::vector<Event> Read() const;
  [[nodiscard]] std::vector<Event> Incidents() const;

  /// Rises once an incident can be read, a merged one too.
  [[nodiscard]] std::uint64_t incident_count() const noexcept { return incident_count_; }

  /// When the last incident of each type was.
  void AddTo(Snapshot& out) const override;

 private:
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

  EventRing ring_;
  std::atomic<std::uint64_t> incident_count_ = 0;
  std::array<Shelf, std::variant_size_v<decltype(Event::what)> - 1> shelves_;
};

}  // namespace jvm_exporter
