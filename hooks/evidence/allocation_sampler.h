#pragma once

#include <atomic>
#include <chrono>
#include <map>
#include <mutex>
#include <string>
#include <vector>

#include "hooks/evidence/inquiry.h"
#include "hooks/evidence/leak_ranking.h"

namespace jvm_exporter {

/// Samples allocations through JVMTI, on JDK 11 and later, at most about 200 times a second however fast they come. The
/// application's threads never wait for it. All but OnAllocation is for one thread at a time.
class AllocationSampler {
 public:
  explicit AllocationSampler(const Scene& scene);

  /// Takes the capability, which only one agent can have. Returns false if another has it.
  bool Arm(Bytes heap_max);
  /// Gives it back. The samples stay valid.
  void Disarm();

  /// The new samples, whose references are now the caller's to delete.
  std::vector<Sample> Take();
  /// The time for which it has been armed in all, which is the clock of Sample::born.
  [[nodiscard]] double ArmedSeconds() const;
  /// Those that were kept before are known to be alive or dead by now.
  void NoteOldCollection() { pinned_ = 0; }

  [[nodiscard]] bool weak_is_strong() const { return weak_is_strong_; }

  /// From SampledObjectAlloc.
  void OnAllocation(JNIEnv* env, jthread thread, jobject object, jclass type, Bytes size);

 private:
  using Clock = std::chrono::steady_clock;

  void SetInterval(double bytes);
  /// Needs the lock.
  bool MayKeep(JNIEnv* env, jclass type, const std::string& signature, Bytes size);

  Scene scene_;
  /// Generational ZGC keeps a weakly held object, and all that it reaches, until a major cycle.
  std::atomic<bool> weak_is_strong_ = false;
  std::atomic<bool> armed_ = false;
  std::atomic<Bytes> heap_max_ = 0, pinned_ = 0;
  std::atomic<double> interval_ = 0;
  std::atomic<int> taken_in_turn_ = 0;
  Clock::time_point turn_began_;
  /// While it is armed, the time at which the clock would have read 0; otherwise what it reads.
  std::atomic<Clock::duration> origin_{}, elapsed_{};

  std::mutex mutex_;
  StackWalker walker_;
  std::map<std::string, bool> is_safe_;
  std::vector<Sample> inbox_;
};

}  // namespace jvm_exporter
