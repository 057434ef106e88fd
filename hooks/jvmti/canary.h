#pragma once

#include <jni.h>

#include <atomic>

#include "hooks/jvm/errand.h"
#include "hooks/jvmti/stillness.h"
#include "hooks/source/latch.h"
#include "metrics/incidents/stall_clock.h"
#include "metrics/incidents/stall_log.h"
#include "metrics/model/registry.h"

namespace jvm_exporter {

/// Four times a second its thread makes a JNI call that does nothing but wait out any safepoint, the time to reach it
/// included; the stall clock shows how long it has been in there, and the log how long it was. While the JVM is at
/// rest it is the only thread of ours that wakes as often, and so it also looks for the signs that end the rest.
class Canary final : public Scrapeable {
 public:
  Canary(StallClock& stall, EventStore& events, Stillness& stillness);

  /// The life of its agent thread, until `end` opens.
  void Run(JNIEnv* env, const Latch& end);

  /// While it is not watching, the thread makes no call. Thread-safe.
  void SetWatching(bool watching) { watching_ = watching; }

  Errand& errand() { return errand_; }

  void AddTo(Snapshot& out) const override;

 private:
  StallClock& stall_;
  Stillness& stillness_;
  StallLog log_;
  Errand errand_;
  Registry registry_;
  prometheus::Counter& descheduled_;
  std::atomic<bool> watching_ = true;
};

}  // namespace jvm_exporter
