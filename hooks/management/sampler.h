#pragma once

#include <chrono>
#include <memory>
#include <vector>

#include "hooks/latch.h"
#include "hooks/management/beans.h"
#include "hooks/management/jni.h"
#include "hooks/source_spec.h"
#include "metrics/jvm_metrics.h"

namespace jvm_exporter {

/// Makes the sources and reads those that need the JVM. All of it runs on the sampler thread, and may block at a
/// safepoint; it holds no lock meanwhile. Sources that scrapes read refer to it, so it is never destroyed.
class Sampler {
 public:
  struct Parts {
    JvmMetrics& metrics;
    const AllSourceSettings& settings;
    const HotSpot* hotspot;
    PauseWatcher* pauses;
    /// Opens when the JVM begins to exit.
    const Latch& death;
  };

  Sampler(JNIEnv* env, jvmtiEnv* jvmti, Parts parts);

  /// Does what is due. Call it once a second. The first time that each source has had its turn, it warns of those that
  /// are failing. It throws only std::bad_alloc, and may be called again after that.
  void Tick();

 private:
  struct Job {
    SourceSpec spec;
    Feed& feed;
    std::unique_ptr<Source> source{};
    bool allocates = true;
    bool done = false;
    std::chrono::seconds wait{0};
    std::chrono::seconds backoff{1};
  };

  /// Each returns false if the heap is too full for it.
  bool Run(Job& job);
  bool Make(Job& job);

  void Read(Job& job);
  void BackOff(Job& job);
  bool HeapIsFull();
  bool HasRoomToMake();
  Bytes UsedHeap();

  Jni jni_;
  Beans beans_;
  Parts parts_;
  Feed& heartbeat_;
  std::vector<Job> jobs_;
  bool warned_ = false;
};

/// Calls java.lang.Runtime's maxMemory, totalMemory or freeMemory, which allocate nothing.
Bytes RuntimeMemory(Jni& jni, const char* method);

}  // namespace jvm_exporter
