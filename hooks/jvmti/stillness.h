#pragma once

#include <cstdint>
#include <functional>
#include <mutex>
#include <optional>
#include <utility>
#include <vector>

#include "hooks/hotspot/hotspot.h"
#include "hooks/jvmti/heap_lookout.h"
#include "metrics/heap/heap_model.h"

namespace jvm_exporter {

/// What is going on in a JVM that needs a lane.
enum class Stir : std::uint8_t {
  kNone,       ///< It is at rest.
  kSafepoint,  ///< It may be stopping, so the native lane must be there to look into the stall.
  kChange,     ///< What a threshold or an inquiry watches may have changed.
};

/// Tells when the JVM is at rest. It may be hard at work then: the hook tells all of a young pause, and the
/// HeapLookout the rest of the heap. The signs of change are other pauses, incidents, and HotSpot's
/// counts of classes, compilations and threads. A JVM that lacks one of those, or probes, is never at rest.
class Stillness {
 public:
  /// `on_stir` is called under a lock. `heap_matters` is for the HeapLookout.
  Stillness(const HeapModel& heap, std::function<void(Stir)> on_stir, std::function<bool()> heap_matters)
      : heap_(heap), on_stir_(std::move(on_stir)), lookout_(heap, std::move(heap_matters)) {}

  /// Call it before the canary starts. Each must be null or outlive this object.
  void Watch(const HotSpot* hotspot, PoolProbes* probes);

  /// For the canary, before its call, in which a safepoint may keep it. Returns false if there has been none since it
  /// last asked, but for young pauses that are over.
  bool LookForSafepoints();
  /// For the canary, after its call, with a number that changes when what its errand reads does.
  void LookAround(std::uint64_t errand);

  /// Both are thread-safe. The first ends a rest, and puts off the next.
  void Disturb();
  [[nodiscard]] bool IsChanging() const;

 private:
  struct Stops {
    std::int64_t safepoints = 0;
    /// Each leaves out the young pauses that are over.
    std::int64_t other_safepoints = 0;
    GcEpoch other_epochs = 0;
  };

  struct Count {
    PerfValue value;
    std::int64_t step;
    std::int64_t seen = 0;
  };

  [[nodiscard]] Stops CountStops() const;
  bool FindCounts() noexcept;
  /// Returns whether it has found a sign of change.
  bool LookAtCounts();
  /// Needs the lock.
  void Announce();

  const HeapModel& heap_;
  const std::function<void(Stir)> on_stir_;
  const PerfData* perf_ = nullptr;

  // The canary's own.
  std::optional<PerfValue> safepoints_;
  std::optional<Stops> seen_stops_;
  std::vector<Count> counts_;
  HeapLookout lookout_;
  std::uint64_t seen_errand_ = 0, seen_pauses_ = 0, seen_incidents_ = 0;
  unsigned turns_ = 0;

  mutable std::mutex mutex_;
  /// The canary's turns since a sign of change, and those for which a safepoint may still catch it.
  int still_turns_ = 0, wary_turns_ = 0;
  Stir stir_ = Stir::kChange;
};

}  // namespace jvm_exporter
