#pragma once

#include <jni.h>

#include <atomic>

#include "hooks/jvm/errand.h"
#include "hooks/source/latch.h"
#include "metrics/incidents/stall_clock.h"
#include "metrics/incidents/stall_log.h"
#include "metrics/model/registry.h"

namespace jvm_exporter {

/// Four times a second its thread makes a JNI call that does nothing but wait out any safepoint, the time to reach it
/// included; the stall clock shows how long it has been in there, and the log how long it was.
class Canary final : public Scrapeable {
 public:
  Canary(StallClock& stall, EventStore& events);

  /// The life of its agent thread, until `end` opens.
  void Run(JNIEnv* env, const Latch& end);

  /// While it is not watching, the thread makes no call. Thread-safe.
  void SetWatching(bool watching) { watching_ = watching; }

  Errand& errand() { return errand_; }

  void AddTo(Snapshot& out) const override;

 private:
  StallClock& stall_;
  StallLog log_;
  Errand errand_;
  Registry registry_;
  prometheus::Counter& descheduled_;
  std::atomic<bool> watching_ = true;
};

}  // namespace jvm_exporter
