#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <span>
#include <string>

#include "hooks/jvm/jni.h"

namespace jvm_exporter {

using ThreadId = jlong;

/// In the order of java.lang.Thread.State.
enum class ThreadState : std::uint8_t { kNew, kRunnable, kBlocked, kWaiting, kTimedWaiting, kTerminated, kUnknown };

/// The application's platform threads. Once it is constructed, reading them allocates no heap, stops no thread, runs no
/// code of the application's, and takes the same time for each thread however many there are; JVMTI's GetThreadState
/// and GetThreadInfo search the list of threads on every call. For the sampler thread.
class JavaThreads {
 public:
  explicit JavaThreads(Jni& jni);

  /// Calls `visit` for each live thread but the exporter's, in a local frame of its own. Returns how many there were.
  std::size_t ForEach(const std::function<void(jthread)>& visit) const;

  [[nodiscard]] ThreadId Id(jthread thread) const;
  [[nodiscard]] std::string Name(jthread thread) const;
  /// As ThreadMXBean has it: a carrier waits while its virtual thread runs.
  [[nodiscard]] ThreadState State(jthread thread) const;
  /// The holder of the java.util.concurrent lock on which `thread` is parked; null if there is none.
  [[nodiscard]] jthread ParkedLockOwner(jthread thread) const;

  /// Calls `use` with a few of `ids` at a time, in order, and the same as a new long[]. On JDK 8, ThreadMXBean holds up
  /// every thread start while it works through such an array.
  void InBatches(std::span<const ThreadId> ids,
                 const std::function<void(std::span<const ThreadId>, jlongArray)>& use) const;

 private:
  [[nodiscard]] bool IsCounted(jthread thread) const;

  Jni& jni_;
  jclass thread_, ownable_lock_;
  jmethodID get_id_, get_state_;
  jfieldID name_, park_blocker_, lock_owner_, ordinal_;
  /// Null before virtual threads.
  jfieldID continuation_;
};

}  // namespace jvm_exporter
