#pragma once

#include <atomic>
#include <map>
#include <memory>
#include <vector>

#include "hooks/evidence/allocation_sampler.h"
#include "hooks/evidence/buffer_inquiry.h"
#include "hooks/evidence/leak_inquiry.h"
#include "hooks/evidence/stall_inquiry.h"
#include "hooks/evidence/thread_inquiry.h"
#include "hooks/jvmti/exhaustion_counter.h"

namespace jvm_exporter {

/// All the inquiries, and the JVMTI environment whose events they get. The JVM calls it until the process ends, so it
/// is never destroyed.
class Evidence final : public ExhaustionWitness {
 public:
  /// It starts switched off. Throws if the JVM refuses.
  Evidence(JavaVM* vm, JvmMetrics& metrics, const HotSpot* hotspot, bool since_start);

  /// Only before Runtime.gc is first called, and at most once in a process.
  void WrapRuntimeGc();

  /// These two are for one attached thread at a time.
  void Switch(JNIEnv* env, bool on);
  /// Gives each inquiry its turn, and then throws the first error if there was one. It keeps `jni`.
  void Pursue(Jni& jni, Beans& beans);
  /// When an inquiry next needs a turn, even at rest.
  [[nodiscard]] Inquiry::Clock::time_point NextTurn() const;
  /// See LeakInquiry::HeapMatters.
  [[nodiscard]] bool HeapMatters() const { return on_ && leaks_.HeapMatters(); }

  /// See StallInquiry::Watch.
  void WatchForStalls(const Latch& end, Inquiry::Clock::time_point due);

  void OnExhausted(JNIEnv* env, std::uint64_t sequence, std::string_view resource) noexcept override;

 private:
  static Evidence& Of(jvmtiEnv* jvmti) noexcept;
  static void JNICALL OnBind(jvmtiEnv* jvmti, JNIEnv* env, jthread thread, jmethodID method, void* address,
                             void** replacement);
  std::vector<Event> TakeNews();

  Scene scene_;
  std::atomic<bool> on_ = false;
  AllocationSampler sampler_;
  LeakInquiry leaks_;
  ThreadInquiry threads_;
  StallInquiry stalls_;
  BufferInquiry buffers_;
  std::vector<std::unique_ptr<Inquiry>> others_;
  std::vector<Inquiry*> inquiries_;
  Inquiry::Clock::time_point last_turn_ = Inquiry::Clock::now() - std::chrono::seconds(1);
  std::uint64_t incident_count_ = 0;
  /// Event::count by sequence number, at the last turn.
  std::map<std::uint64_t, std::int64_t> known_;
};

}  // namespace jvm_exporter
