#pragma once

#include <jni.h>

#include <atomic>

#include "hooks/source/latch.h"
#include "metrics/incidents/stall_clock.h"
#include "metrics/model/registry.h"

namespace jvm_exporter {

/// Four times a second its thread makes a JNI call that does nothing but wait out any safepoint, the time to reach it
/// included; the stall clock shows how long it has been in there.
class Canary final : public Scrapeable {
 public:
  explicit Canary(StallClock& stall);

  /// The life of its agent thread, until `end` opens.
  void Run(JNIEnv* env, const Latch& end);

  /// While it is not watching, the thread makes no call. Thread-safe.
  void SetWatching(bool watching) { watching_ = watching; }

  void AddTo(Snapshot& out) const override { registry_.AddTo(out); }

 private:
  StallClock& stall_;
  Registry registry_;
  prometheus::Counter& descheduled_;
  std::atomic<bool> watching_ = true;
};

}  // namespace jvm_exporter
