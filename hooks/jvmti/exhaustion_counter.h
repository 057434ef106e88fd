#pragma once

#include <jvmti.h>

#include "metrics/jvm_metrics.h"

namespace jvm_exporter {

/// The handler of ResourceExhausted. It runs on the thread that ran out, and only updates atomics.
class ExhaustionCounter {
 public:
  explicit ExhaustionCounter(JvmMetrics& metrics);

  /// An error on the exporter's own thread says that the heap is full, but is not the application's to answer for.
  void OnExhausted(jint flags, const char* description, bool is_our_own) noexcept;

 private:
  HeapRoom& room_;
  prometheus::Counter& heap_;
  prometheus::Counter& metaspace_;
  prometheus::Counter& threads_;
  prometheus::Counter& other_;
};

}  // namespace jvm_exporter
