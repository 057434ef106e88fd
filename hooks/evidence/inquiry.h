#pragma once

#include <chrono>
#include <cstdint>
#include <optional>
#include <span>

#include "hooks/hotspot/hotspot.h"
#include "hooks/jvm/beans.h"
#include "metrics/jvm/jvm_metrics.h"

namespace jvm_exporter {

/// What every inquiry has to work with. It all lasts as long as the process.
struct Scene {
  JvmMetrics& metrics;
  /// Null on another JVM, or when it is switched off.
  const HotSpot* hotspot;
  /// Evidence's own environment.
  jvmtiEnv* jvmti;
  int jdk;
  bool since_start;

  /// Before that, it takes a safepoint.
  [[nodiscard]] bool can_walk_other_stacks() const { return jdk >= 17; }

  /// Returns the incident's sequence number, or 0 if it was merged into another.
  [[nodiscard]] std::uint64_t Raise(const auto& incident) const {
    return metrics.heap().events().Push({.time = std::chrono::system_clock::now(), .what = incident});
  }

  /// The role of the pool, if the incident is a crossing.
  [[nodiscard]] std::optional<Role> CrossedRole(const Event& incident) const {
    const auto* crossing = std::get_if<CrossingEvent>(&incident.what);
    for (const auto& pool : metrics.heap().pools()) {
      if (crossing != nullptr && pool->name() == crossing->pool.view()) return pool->role();
    }
    return std::nullopt;
  }
};

inline bool RanOutOf(const Event& incident, std::string_view resource) {
  const auto* error = std::get_if<OutOfMemoryEvent>(&incident.what);
  return error != nullptr && error->resource.view() == resource;
}

/// Looks for the cause of one kind of incident. The sampler gives it a turn each second, inside a JNI local frame, also
/// while the heap is full. While the JVM is at rest, turns are up to kLongestGap apart.
class Inquiry {
 public:
  using Clock = std::chrono::steady_clock;

  static constexpr std::chrono::seconds kLongestGap{10};
  static constexpr Clock::time_point kInASecond{}, kNoHurry = Clock::time_point::max();

  struct Turn {
    Jni& jni;
    Beans& beans;
    /// The incidents that have come, or come again, since the last turn.
    std::span<const Event> news;
    Clock::time_point now;
    /// The turns that were left out before this one, as in a rest or a long pause.
    int skipped = 0;
  };

  virtual ~Inquiry() = default;

  virtual void Pursue(const Turn& turn) = 0;
  /// When it needs its next turn, even at rest.
  [[nodiscard]] virtual Clock::time_point NextTurn() const { return kNoHurry; }
  /// Evidence has been switched off: gives back all that it holds of the JVM's.
  virtual void Drop(JNIEnv* /*env*/) {}
};

inline constexpr std::size_t kMostSuspects = 5;

}  // namespace jvm_exporter
