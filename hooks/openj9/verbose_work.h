#pragma once

#include <chrono>
#include <string_view>

#include "hooks/openj9/stanza.h"
#include "metrics/model/registry.h"

namespace jvm_exporter {

/// Counts what verbose GC output tells beyond the heap model: stopping threads, failed allocations, phases, concurrent
/// cycles and resizes.
class VerboseWork {
 public:
  /// Shows at zero the counters that every policy has.
  explicit VerboseWork(Registry& registry);

  void Count(const Stanza& stanza);

  /// Counts a pause, and the time that it took beforehand to stop the application's threads.
  void CountSafepoint(std::chrono::nanoseconds sync, std::chrono::nanoseconds pause);

  /// Counts what a `gc-end` tells of the threads of the collector `gc`.
  void CountThreads(std::string_view gc, const Element& gc_end);

 private:
  void CountPhases(const Stanza& stanza, const Family& family);
  void CountResize(const Element& resize);
  void CountUnsatisfied();

  Registry& registry_;
  /// Old versions have only `allocation-unsatisfied`; new ones say it again in `af-end`.
  bool unsatisfied_counted_ = false;
};

}  // namespace jvm_exporter
