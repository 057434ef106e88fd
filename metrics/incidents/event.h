#pragma once

// A kind of event is a plain value with a `kType`, and a `Describe` that gives `field` each of its fields under the
// name that /events has for it. An empty optional is left out there. A new kind is such a type, and its name in
// Event::what.

#include <chrono>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <string_view>
#include <variant>

#include "metrics/incidents/event_text.h"
#include "metrics/model/units.h"

namespace jvm_exporter {

inline constexpr std::size_t kLongestThresholdName = 128;

/// Room for any JVM's name of a pool, a collector or a cause.
using JvmName = EventText<47>;

struct CrossingEvent {
  static constexpr std::string_view kType = "crossing";

  EventText<kLongestThresholdName> threshold;
  JvmName pool;
  EventText<16> kind;
  Bytes used = 0;
  Bytes limit = 0;

  void Describe(const auto& field) const {
    field("threshold", threshold);
    field("pool", pool);
    field("kind", kind);
    field("used_bytes", used);
    field("limit_bytes", limit);
  }
};

/// A pause, or the end of a collection that was not seen as one; the latter has no cause or duration.
struct CollectionEvent {
  static constexpr std::string_view kType = "collection";

  JvmName gc;
  std::optional<JvmName> cause;
  std::optional<std::chrono::nanoseconds> pause;
  std::optional<Bytes> heap_before;
  std::optional<Bytes> heap_after;

  void Describe(const auto& field) const {
    field("gc", gc);
    field("cause", cause);
    field("pause_seconds", pause);
    field("heap_before_bytes", heap_before);
    field("heap_after_bytes", heap_after);
  }
};

/// An entry of the event ring. It points to nothing, and so outlives whatever it tells of.
struct Event {
  /// Counts from 1. A gap means that entries were overwritten before they were read.
  std::uint64_t sequence = 0;
  WallTime time;
  std::variant<CrossingEvent, CollectionEvent> what;
};

}  // namespace jvm_exporter
