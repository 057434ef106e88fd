#pragma once

#include <jvmti.h>

#include <atomic>
#include <functional>
#include <string_view>

#include "hooks/jvmti/exhaustion_counter.h"
#include "hooks/jvmti/pause_watcher.h"

namespace jvm_exporter {

/// A JVMTI environment, and the handlers that its events go to. The JVM calls it until the process ends, so neither it
/// nor they are ever destroyed. Each function throws if the JVM refuses.
class JvmEvents {
 public:
  /// Calls `on_death`, which must not throw, with the name of the thread on which the JVM begins to exit.
  JvmEvents(JavaVM* vm, std::function<void(std::string_view)> on_death);

  [[nodiscard]] jvmtiEnv* jvmti() const { return jvmti_; }

  /// From Agent_OnLoad. `start` must not throw.
  void OnInit(std::function<void(JNIEnv*)> start);
  void WatchPauses(PauseWatcher& watcher);
  void WatchExhaustion(ExhaustionCounter& counter);
  void IgnoreExhaustion();

 private:
  static JvmEvents& Of(jvmtiEnv* jvmti) noexcept;
  void Switch(jvmtiEvent event, jvmtiEventMode mode = JVMTI_ENABLE);

  jvmtiEnv* jvmti_ = nullptr;
  std::function<void(std::string_view)> on_death_;
  std::function<void(JNIEnv*)> start_;
  std::atomic<ExhaustionCounter*> exhaustion_ = nullptr;
};

}  // namespace jvm_exporter
