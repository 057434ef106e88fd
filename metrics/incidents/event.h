#pragma once

// A kind of event is a plain value with a `kType`, and a `Describe` that gives `field` each of its fields under the
// name that /events has for it. An empty optional is left out there. An incident also has a `kWording`, the sentence
// for the report and the status page, in which `{name}` is that field. A new kind is such a type, and its name in
// Event::what.

#include <algorithm>
#include <array>
#include <chrono>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <string_view>
#include <utility>
#include <variant>

#include "metrics/incidents/event_text.h"
#include "metrics/model/units.h"

namespace jvm_exporter {

inline constexpr std::size_t kLongestThresholdName = 128;

/// Room for any JVM's name of a pool, a collector or a cause.
using JvmName = EventText<47>;

struct CrossingEvent {
  static constexpr std::string_view kType = "crossing";
  static constexpr std::string_view kWording =
      "{pool} crossed the threshold {threshold}: {used_bytes}, above {limit_bytes}";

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

/// A stop of the whole JVM, at its end.
struct StallEvent {
  static constexpr std::string_view kType = "stall";
  static constexpr std::string_view kWording = "the JVM was stopped for {duration_seconds}";

  std::chrono::nanoseconds duration{};
  /// Whether the kernel ran none of the process's threads, as under SIGSTOP.
  bool from_outside = false;

  void Describe(const auto& field) const { field("duration_seconds", duration); }
};

struct OutOfMemoryEvent {
  static constexpr std::string_view kType = "out_of_memory";
  static constexpr std::string_view kWording = "OutOfMemoryError ({resource})";

  EventText<16> resource;

  void Describe(const auto& field) const { field("resource", resource); }
};

struct DeadlockEvent {
  static constexpr std::string_view kType = "deadlock";
  static constexpr std::string_view kWording = "{threads} threads are deadlocked";

  std::int64_t threads = 0;
  /// The ids of some threads that are in a cycle, and then zeros.
  std::array<std::int64_t, 16> members{};

  void Describe(const auto& field) const { field("threads", threads); }
};

struct ThreadGrowthEvent {
  static constexpr std::string_view kType = "thread_growth";
  static constexpr std::string_view kWording = "threads grew by {added} to {threads}";

  std::int64_t threads = 0;
  std::int64_t added = 0;

  void Describe(const auto& field) const {
    field("threads", threads);
    field("added", added);
  }
};

/// Memory that is on its way to its limit.
struct Growth {
  Bytes used = 0;
  Bytes max = 0;

  void Describe(const auto& field) const {
    field("used_bytes", used);
    field("max_bytes", max);
  }
};

struct HeapGrowthEvent : Growth {
  static constexpr std::string_view kType = "heap_growth";
  static constexpr std::string_view kWording = "the heap is filling: {used_bytes} of {max_bytes}";
};

struct MetaspaceGrowthEvent : Growth {
  static constexpr std::string_view kType = "metaspace_growth";
  static constexpr std::string_view kWording = "Metaspace is filling: {used_bytes} of {max_bytes}";
};

struct CpuPinnedEvent {
  static constexpr std::string_view kType = "cpu_pinned";
  static constexpr std::string_view kWording = "the CPU is pinned: {cores} of {limit_cores} cores";

  double cores = 0;
  double limit = 0;

  void Describe(const auto& field) const {
    field("cores", cores);
    field("limit_cores", limit);
  }
};

/// An entry of the event store. It points to nothing, and so outlives whatever it tells of.
struct Event {
  /// Counts from 1. A gap means that entries were overwritten before they were read.
  std::uint64_t sequence = 0;
  WallTime time;
  /// All but the last are incidents, which a person must know of.
  std::variant<CrossingEvent, StallEvent, OutOfMemoryEvent, DeadlockEvent, ThreadGrowthEvent, HeapGrowthEvent,
               MetaspaceGrowthEvent, CpuPinnedEvent, CollectionEvent>
      what;
  /// How many incidents it stands for, and when the last of them was if there are several.
  std::int64_t count = 1;
  WallTime last_time{};

  [[nodiscard]] WallTime latest_time() const { return std::max(time, last_time); }
  [[nodiscard]] bool is_incident() const { return !std::holds_alternative<CollectionEvent>(what); }
  [[nodiscard]] std::string_view type() const {
    return std::visit([](const auto& kind) { return kind.kType; }, what);
  }
};

/// Calls `visit` with the kType and the kWording of each kind of incident.
void ForEachIncidentWording(const auto& visit) {
  using Kinds = decltype(Event::what);
  [&]<std::size_t... kIndex>(std::index_sequence<kIndex...>) {
    (visit(std::variant_alternative_t<kIndex, Kinds>::kType, std::variant_alternative_t<kIndex, Kinds>::kWording), ...);
  }(std::make_index_sequence<std::variant_size_v<Kinds> - 1>());
}

}  // namespace jvm_exporter
