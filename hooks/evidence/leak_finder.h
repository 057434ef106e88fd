#pragma once

#include <memory>
#include <optional>

#include "hooks/evidence/allocation_sampler.h"
#include "hooks/evidence/inquiry.h"

namespace jvm_exporter {

/// One way to find what is piling up in the heap. For one thread at a time.
class LeakFinder {
 public:
  struct Look {
    JNIEnv* env;
    Bytes heap_max, held;
    /// Whether the schedule has a window open.
    bool is_open;
    /// Whether the old pool has been collected since the last look.
    bool old_collected;
    /// Whether the calling thread has just run out of heap, so that all that could be collected has been.
    bool ran_out = false;
  };

  struct Finding {
    Suspects suspects;
    /// The last suspect's objects have gone, and what was said of it stands.
    bool let_go = false;
  };

  virtual ~LeakFinder() = default;

  /// Nothing if there is no news.
  virtual std::optional<Finding> Find(const Look& look) = 0;
  virtual void Forget(JNIEnv* env) = 0;
};

/// By the sampled objects that survive. `sampler` must outlive it.
std::unique_ptr<LeakFinder> FindLeaksBySite(const Scene& scene, AllocationSampler& sampler);
/// For JDK 8. It needs Scene::hotspot.
std::unique_ptr<LeakFinder> FindLeaksByClass(const Scene& scene);

}  // namespace jvm_exporter
