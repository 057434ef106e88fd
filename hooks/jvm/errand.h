#pragma once

#include <jni.h>

#include <functional>
#include <mutex>
#include <utility>

namespace jvm_exporter {

/// A reading that a source cannot wait a second for, and so has the canary take at each of its turns. It must neither
/// allocate nor throw, and block only at safepoints.
class Errand {
 public:
  /// Returns once the one before has stopped running.
  void Set(std::function<void(JNIEnv*)> errand) {
    const std::scoped_lock lock(mutex_);
    errand_ = std::move(errand);
  }

  /// Does nothing if another thread is running it.
  void Run(JNIEnv* env) {
    const std::unique_lock lock(mutex_, std::try_to_lock);
    if (lock && errand_) errand_(env);
  }

 private:
  std::mutex mutex_;
  std::function<void(JNIEnv*)> errand_;
};

}  // namespace jvm_exporter
