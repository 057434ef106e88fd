#pragma once

#include <jvmti.h>

#include <atomic>
#include <memory>
#include <optional>
#include <thread>

#include "hooks/jvmti/exhaustion_counter.h"
#include "hooks/jvmti/pause_watcher.h"
#include "hooks/latch.h"
#include "hooks/management/sampler.h"

namespace jvm_exporter {

/// Ties the hooks, the sampler and the canary to the life of one JVM. The JVM calls into it until the process ends, so
/// it is never destroyed.
class JvmHooks {
 public:
  JvmHooks(JavaVM* vm, JvmMetrics& metrics, AllSourceSettings settings);

  /// From Agent_OnLoad. Everything starts when the JVM has initialised.
  void Load();
  /// From Agent_OnAttach. Everything starts now.
  void Attach();

  /// Opens once each source has had its first turn.
  [[nodiscard]] const Latch& first_sample() const { return first_sample_; }

 private:
  static JvmHooks& Of(jvmtiEnv* jvmti) noexcept;

  void Connect();
  void Start(JNIEnv* env, bool since_start);
  /// Runs `start` if that hook is switched on, and reports its health.
  void StartHook(const std::string& name, const std::function<void()>& start);
  void Enable(jvmtiEvent event);
  void Sample(JNIEnv* env);

  JavaVM* vm_;
  jvmtiEnv* jvmti_ = nullptr;
  JvmMetrics& metrics_;
  AllSourceSettings settings_;
  std::unique_ptr<HotSpot> hotspot_;
  std::optional<PauseWatcher> pauses_;
  bool counting_pauses_ = false;
  std::optional<ExhaustionCounter> exhaustion_;
  std::optional<Sampler> sampler_;
  std::atomic<std::thread::id> sampler_thread_;
  Latch first_sample_;
  Latch death_;
};

}  // namespace jvm_exporter
