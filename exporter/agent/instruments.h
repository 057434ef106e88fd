#pragma once

#include <jvmti.h>

#include <atomic>
#include <chrono>
#include <functional>
#include <memory>
#include <mutex>
#include <optional>
#include <string>
#include <vector>

#include "hooks/evidence/evidence.h"
#include "hooks/hotspot/hotspot.h"
#include "hooks/jvm/sampler.h"
#include "hooks/jvmti/canary.h"
#include "hooks/jvmti/jvm_events.h"
#include "hooks/mbeans/mbeans.h"
#include "hooks/source/current.h"
#include "hooks/source/native_thread.h"
#include "hooks/source/rhythm.h"
#include "metrics/jvm/history.h"

namespace jvm_exporter {

/// Wires the hooks and the lanes to the life of one JVM. The JVM calls into it until the process ends, so once it has
/// been loaded or attached it is never destroyed.
class Instruments {
 public:
  /// `on_death` is as for JvmEvents. The lanes run until it returns.
  Instruments(JavaVM* vm, JvmMetrics& metrics, std::function<void(std::string_view)> on_death);

  /// Nothing is hooked or read before the first call. The lanes take up a later one at their next turn. Thread-safe.
  void Configure(AllSourceSettings settings);

  /// From Agent_OnLoad. Everything starts once the JVM has initialised and there are settings.
  void Load();
  /// From the jar's premain. As Load, for a JVM that has just initialised.
  void LoadBeforeMain();
  /// From Agent_OnAttach, with settings. Everything starts now.
  void Attach();
  /// Stops waiting for settings.
  void Abandon();

  MBeans& mbeans() const { return mbeans_; }
  [[nodiscard]] const History& history() const { return history_; }

  /// Returns once each source has had its first turn, or at the deadline.
  void AwaitFirstSample(std::chrono::steady_clock::time_point deadline) const;
  /// For a scrape: wakes the lanes that are at rest, and waits a little for their readings unless the JVM has stopped.
  void Freshen() const;
  /// For last words, which need the container's memory whether or not anybody scrapes.
  void WakeNativeLane() { native_state_.rhythm.Ask(); }
  /// From `on_death`. The sampler has one more turn, at once, and this returns after it or at the deadline.
  void TakeLastSample(std::chrono::steady_clock::time_point deadline);

 private:
  using Clock = std::chrono::steady_clock;
  using Settings = std::shared_ptr<const AllSourceSettings>;

  struct LaneState {
    mutable Rhythm rhythm;
    Latch ticked{};
    /// Those under which each of its sources has had a turn.
    Settings settled{};
  };

  /// A hook that a reload can switch.
  struct Switch {
    Feed* feed = nullptr;
    bool on = false;
  };

  /// A small part of a scrape, with no call into the JVM.
  [[nodiscard]] Snapshot ReadForHistory() const;
  JNIEnv* JoinLiveJvm();
  void OnInit(JNIEnv* env);
  void Start(JNIEnv* env, bool since_start);
  void RunNativeLane();
  void RunSampler(JNIEnv* env, const std::vector<SourceSpec>& sources, PauseHook pauses);
  PauseHook HookPauses(bool since_start);
  void SwitchHooks(JNIEnv* env, const AllSourceSettings& settings);
  void SwitchEvidence(JNIEnv* env, const AllSourceSettings& settings);
  /// Both return when they are next needed at rest.
  Clock::time_point PursueEvidence(Jni& jni, Beans& beans);
  Clock::time_point Tick(Lane& lane, LaneState& state, const Settings& settings, bool in_full);
  static void Flip(Switch& hook, bool on, const Scrapeable& values, const std::function<void()>& apply);
  void WarnOfNewTrouble(LaneState& state, const Settings& settings);

  JavaVM* vm_;
  JvmMetrics& metrics_;
  Current<AllSourceSettings> settings_;
  Latch death_, last_sample_;
  std::function<void(std::string_view)> on_death_;
  std::optional<JvmEvents> events_;
  std::unique_ptr<HotSpot> hotspot_;
  std::optional<PauseWatcher> pauses_;
  ExhaustionCounter exhaustion_;
  LaneState native_state_{Rhythm(StallInquiry::kBetweenGlances)}, sampler_state_{Rhythm(std::chrono::seconds(1))};
  Stillness stillness_{metrics_.heap(),
                       [this](Stir stir) {
                         native_state_.rhythm.SetAtRest(stir == Stir::kNone);
                         sampler_state_.rhythm.SetAtRest(stir != Stir::kChange);
                       },
                       [this] {
                         const Evidence* evidence = evidence_in_use_;
                         return evidence != nullptr && evidence->HeapMatters();
                       }};
  Canary canary_;
  History history_{std::chrono::seconds(10), [this] { return ReadForHistory(); }};
  /// A scrape asks it for a pass.
  mutable MBeans mbeans_{metrics_};
  bool canary_has_thread_ = false;
  Switch out_of_memory_, stalls_, evidence_switch_;
  /// Made when it is first switched on, and then set for the native lane.
  std::optional<Evidence> evidence_;
  std::atomic<Evidence*> evidence_in_use_ = nullptr;
  bool since_start_ = false;
  std::optional<Lane> native_;
  std::optional<NativeThread> native_thread_;
  std::optional<Sampler> sampler_;
  std::mutex warning_;
  std::vector<std::string> trouble_;
};

}  // namespace jvm_exporter
