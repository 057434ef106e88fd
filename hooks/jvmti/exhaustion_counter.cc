#include "hooks/jvmti/exhaustion_counter.h"

#include <string_view>

#include "metrics/catalog/runtime.h"

namespace jvm_exporter {

ExhaustionCounter::ExhaustionCounter(HeapRoom& room, EventStore& events)
    : room_(room),
      events_(events),
      heap_(registry_.AddCounter(family::kResourceExhausted, {"heap"})),
      metaspace_(registry_.AddCounter(family::kResourceExhausted, {"metaspace"})),
      threads_(registry_.AddCounter(family::kResourceExhausted, {"threads"})),
      other_(registry_.AddCounter(family::kResourceExhausted, {"other"})) {}

void ExhaustionCounter::OnExhausted(JNIEnv* env, jint flags, const char* description) noexcept {
  const bool in_heap = (flags & JVMTI_RESOURCE_EXHAUSTED_JAVA_HEAP) != 0;
  if (in_heap) room_.NoteOutOfMemory();
  if (std::this_thread::get_id() == own_thread_.load()) return;
  // Metaspace has no flag of its own: it shares "neither" with an array that is too long.
  const std::string_view what = description != nullptr ? description : "";
  if (in_heap) {
    Count(env, heap_, "heap");
  } else if ((flags & JVMTI_RESOURCE_EXHAUSTED_THREADS) != 0) {
    Count(env, threads_, "threads");
  } else if (what == "Metaspace" || what == "Compressed class space") {
    Count(env, metaspace_, "metaspace");
  } else {
    Count(env, other_, "other");
  }
}

void ExhaustionCounter::Count(JNIEnv* env, prometheus::Counter& counter, std::string_view resource) noexcept {
  const std::uint64_t sequence =
      events_.Push({.time = std::chrono::system_clock::now(), .what = OutOfMemoryEvent{resource}});
  counter.Increment();
  ExhaustionWitness* witness = witness_;
  if (witness != nullptr && sequence != 0) witness->OnExhausted(env, sequence, resource);
}

}  // namespace jvm_exporter
