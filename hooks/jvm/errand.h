#pragma once

#include <jni.h>

#include <cstdint>
#include <functional>
#include <mutex>
#include <utility>

namespace jvm_exporter {

/// A reading that a source cannot wait a second for, and so has the canary take at each of its turns. It must neither
/// allocate nor throw, and block only at safepoints.
class Errand {
 public:
  /// It is told whether the JVM may have paused since it last ran, and returns a number that changes with its reading.
  using Read = std::function<std::uint64_t(JNIEnv*, bool may_have_paused)>;

  /// Returns once the one before has stopped running.
  void Set(Read errand) {
    const std::scoped_lock lock(mutex_);
    errand_ = std::move(errand);
  }

  /// Does nothing, and returns 0, if another thread is running it.
  std::uint64_t Run(JNIEnv* env, bool may_have_paused) {
    const std::unique_lock lock(mutex_, std::try_to_lock);
    return lock && errand_ ? errand_(env, may_have_paused) : 0;
  }

 private:
  std::mutex mutex_;
  Read errand_;
};

}  // namespace jvm_exporter
