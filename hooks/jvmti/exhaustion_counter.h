#pragma once

#include <jvmti.h>

#include <atomic>
#include <cstdint>
#include <string_view>
#include <thread>

#include "metrics/heap/heap_room.h"
#include "metrics/incidents/event_store.h"
#include "metrics/model/registry.h"

namespace jvm_exporter {

/// Is told of each OutOfMemoryError that has an entry of its own among the incidents, on the thread that ran out.
class ExhaustionWitness {
 public:
  virtual ~ExhaustionWitness() = default;
  virtual void OnExhausted(JNIEnv* env, std::uint64_t sequence, std::string_view resource) noexcept = 0;
};

/// The handler of ResourceExhausted. It runs on the thread that ran out, and itself only updates atomics.
class ExhaustionCounter final : public Scrapeable {
 public:
  ExhaustionCounter(HeapRoom& room, EventStore& events);

  /// An error on the exporter's own thread says that the heap is full, but is not the application's to answer for.
  void ExcuseThisThread() noexcept { own_thread_ = std::this_thread::get_id(); }

  /// `witness` is null, or is never destroyed.
  void SetWitness(ExhaustionWitness* witness) noexcept { witness_ = witness; }

  void OnExhausted(JNIEnv* env, jint flags, const char* description) noexcept;

  void AddTo(Snapshot& out) const override { registry_.AddTo(out); }

 private:
  void Count(JNIEnv* env, prometheus::Counter& counter, std::string_view resource) noexcept;

  HeapRoom& room_;
  EventStore& events_;
  std::atomic<std::thread::id> own_thread_;
  std::atomic<ExhaustionWitness*> witness_ = nullptr;
  Registry registry_;
  prometheus::Counter& heap_;
  prometheus::Counter& metaspace_;
  prometheus::Counter& threads_;
  prometheus::Counter& other_;
};

}  // namespace jvm_exporter
