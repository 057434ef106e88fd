#pragma once

#include <functional>
#include <utility>

#include "hooks/hotspot/pool_probes.h"
#include "metrics/heap/heap_model.h"

namespace jvm_exporter {

/// Follows the heap's probes for the canary, and reports them while the sampler sleeps. For one thread.
class HeapLookout {
 public:
  /// `matters` says whether an inquiry needs a turn if the heap has moved.
  HeapLookout(const HeapModel& heap, std::function<bool()> matters) : heap_(heap), matters_(std::move(matters)) {}

  /// `probes` must be null or outlive this object.
  void Watch(PoolProbes* probes) { probes_ = probes; }

  /// Returns whether the sampler is needed, as it always is without probes of the whole heap.
  bool Look(bool sampler_sleeps);

 private:
  const HeapModel& heap_;
  std::function<bool()> matters_;
  PoolProbes* probes_ = nullptr;
  VmMemory memory_;
  PoolLevels seen_;
  bool is_unreported_ = false;
};

}  // namespace jvm_exporter
