#pragma once

#include <chrono>
#include <memory>
#include <optional>

#include "hooks/hotspot/hotspot.h"
#include "hooks/hotspot/pause_amender.h"
#include "hooks/hotspot/pause_namer.h"
#include "hooks/hotspot/pool_probes.h"
#include "hooks/source/source_spec.h"
#include "metrics/jvm/jvm_metrics.h"

namespace jvm_exporter {

/// The handlers of GarbageCollectionStart and Finish. They run inside the pause, so they only read memory and the
/// clock, and update atomics. Pauses that cannot be named, for want of PerfData or on a new collector, count as
/// gc="unknown".
class PauseWatcher {
 public:
  /// `hotspot` may be null. `jdk` is as in 8 or 21. `since_start` is false if the JVM has run without us.
  PauseWatcher(const HotSpot* hotspot, int jdk, JvmMetrics& metrics, bool since_start);

  void OnStart() noexcept;
  void OnFinish() noexcept;

  [[nodiscard]] PauseHook hook() { return {probes_ ? &*probes_ : nullptr, namer_.has_value(), since_start_}; }

 private:
  HeapModel& heap_;
  bool since_start_;
  CollectorId unknown_;
  std::optional<PauseNamer> namer_;
  std::optional<PoolProbes> probes_;
  std::unique_ptr<PauseAmender> amender_;
  std::optional<std::chrono::nanoseconds> started_;
  /// With the duration it gives the time of the end, which saves a reading of the clock.
  WallTime wall_at_start_;
};

}  // namespace jvm_exporter
