#pragma once

#include <chrono>

#include "metrics/heap/heap_model.h"

namespace jvm_exporter {

/// Keeps a source that stops the world away from a JVM that is already struggling.
class StruggleCheck {
 public:
  using Clock = std::chrono::steady_clock;

  explicit StruggleCheck(const HeapModel& heap, Clock::time_point now = Clock::now());

  /// Throws std::runtime_error if GC pauses took over a tenth of the time since the last call, or if the last
  /// collection of the old pool left the heap over 85% full.
  void RequireHealthy(Clock::time_point now = Clock::now());

 private:
  const HeapModel& heap_;
  Clock::time_point since_;
  double paused_before_;
};

}  // namespace jvm_exporter
