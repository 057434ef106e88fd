#include "exporter/agent/instruments.h"

#include <algorithm>
#include <exception>
#include <stdexcept>
#include <utility>

#include "exporter/agent/all_sources.h"
#include "hooks/hotspot/perf_heap.h"
#include "hooks/hotspot/vm_flags.h"
#include "hooks/jvm/agent_thread.h"
#include "hooks/jvm/jvmti_calls.h"
#include "hooks/openj9/extensions.h"
#include "hooks/process/clocks.h"
#include "hooks/source/function_source.h"
#include "hooks/source/trouble.h"
#include "hooks/source/warn.h"
#include "metrics/catalog/process.h"
#include "metrics/catalog/runtime.h"
#include "metrics/jvm/subject.h"

namespace jvm_exporter {
namespace {

using namespace std::chrono_literals;
using Clock = std::chrono::steady_clock;

/// The sampler initialises some of the JDK's classes, and a class that runs out of memory then stays broken, for the
/// application too. That takes some 30 ms, in which an application can fill this much; so with no more, it has to wait.
constexpr Bytes kQuicklyFilledHeap = Bytes{128} << 20;
/// Most of the time to fill a heap goes on page faults, unless -XX:+AlwaysPreTouch has taken them beforehand.
constexpr Bytes kQuicklyFilledTouchedHeap = Bytes{1} << 30;
constexpr double kQuicklyFilledMetaspace = 32 << 20;
constexpr std::chrono::seconds kLongestStartUpWait = 10s;

bool CouldRunOutAtOnce(Jni& jni, const HotSpot* hotspot) {
  const Bytes heap = RuntimeMemory(jni, "maxMemory");
  if (heap <= kQuicklyFilledHeap) return true;
  if (hotspot == nullptr) return false;
  try {
    const VmFlags& flags = hotspot->flags();
    const std::optional<double> metaspace = flags.Number("MaxMetaspaceSize");
    return (metaspace && *metaspace <= kQuicklyFilledMetaspace) ||
           (heap <= kQuicklyFilledTouchedHeap && flags.IsOn("AlwaysPreTouch"));
  } catch (const std::runtime_error&) {
    // The sources that need flags say why there are none.
    return false;
  }
}

}  // namespace

Instruments::Instruments(JavaVM* vm, JvmMetrics& metrics, std::function<void(std::string_view)> on_death)
    : vm_(vm),
      metrics_(metrics),
      on_death_([this, first = std::move(on_death)](std::string_view thread) {
        first(thread);
        // HotSpot's exit waits 300 ms for a thread that is asleep in native code, so ours are woken to end.
        Abandon();
        mbeans_.End();
      }),
      exhaustion_(metrics.heap().room(), metrics.heap().events()),
      canary_(metrics.stall(), metrics.heap().events(), stillness_) {}

void Instruments::Configure(AllSourceSettings settings) {
  settings_.Set(std::move(settings));
  stillness_.Disturb();
}

void Instruments::Load() {
  events_.emplace(vm_, on_death_).OnInit([this](JNIEnv* env) {
    WarnIfItThrows("most metrics are missing", [&] { OnInit(env); });
  });
}

void Instruments::LoadBeforeMain() { OnInit(JoinLiveJvm()); }

void Instruments::Attach() { Start(JoinLiveJvm(), false); }

JNIEnv* Instruments::JoinLiveJvm() {
  events_.emplace(vm_, on_death_);
  JNIEnv* env = nullptr;
  if (vm_->GetEnv(reinterpret_cast<void**>(&env), JNI_VERSION_1_8) != JNI_OK) {
    throw std::runtime_error("JNI is missing");
  }
  return env;
}

void Instruments::OnInit(JNIEnv* env) {
  if (settings_.Get()) return Start(env, true);
  // The file that cannot be read may be one that switches hooks off. Once it is mended, this is like attaching.
  Jni jni(env, events_->jvmti());
  StartAgentThread(jni, "jvmexp-waiter", [this](JNIEnv* own) {
    while (!death_.WaitUntil(Clock::now() + 1s)) {
      if (settings_.Get()) return Start(own, false);
    }
  });
}

void Instruments::Start(JNIEnv* env, bool since_start) {
  const Settings settings = settings_.Get();
  const std::vector<std::string_view> replaced = SourcesReplacedByOpenJ9(events_->jvmti(), *settings);
  const auto is_replaced = [&](std::string_view name) { return std::ranges::count(replaced, name) != 0; };
  if (settings->at("hotspot").enabled) hotspot_ = HotSpot::Find(vm_);
  const PerfData* perf = hotspot_ ? hotspot_->perf() : nullptr;
  if (const CollectorRules* rules = perf ? RulesOf(*perf) : nullptr) metrics_.heap().SetFreeing(rules->freeing);

  const PauseHook pauses =
      settings->at("gc_pauses").enabled && !is_replaced("gc_pauses") ? HookPauses(since_start) : PauseHook{};
  stillness_.Watch(hotspot_.get(), pauses.probes);
  out_of_memory_.feed = &metrics_.AddFeed("out_of_memory");
  stalls_.feed = &metrics_.AddFeed("stalls");
  evidence_switch_.feed = &metrics_.AddFeed("evidence");
  since_start_ = since_start;
  SwitchHooks(env, *settings);

  std::vector<SourceSpec> native, sampled;
  for (SourceSpec& source : AllSources()) {
    if (!is_replaced(source.name)) (source.calls_jvm() ? sampled : native).push_back(std::move(source));
  }
  native_.emplace("native", native, Lane::Parts{metrics_, hotspot_.get(), death_});
  native_thread_.emplace("jvmexp-native", [this] { RunNativeLane(); });
  Jni jni(env, events_->jvmti());
  StartAgentThread(jni, "jvmexp-sampler",
                   [this, sampled = std::move(sampled), pauses](JNIEnv* own) { RunSampler(own, sampled, pauses); });
  if (since_start && CouldRunOutAtOnce(jni, hotspot_.get())) {
    sampler_state_.ticked.WaitUntil(Clock::now() + kLongestStartUpWait);
  }
}

void Instruments::RunNativeLane() {
  native_state_.rhythm.Run(
      [this](bool in_full) {
        const Clock::time_point needed = Tick(*native_, native_state_, settings_.Get(), in_full);
        history_.RecordIfDue();
        // A safepoint that begins just as the canary has looked for one keeps it from saying so.
        if (metrics_.stall().StalledFor(Clock::now()) > 0s) stillness_.Disturb();
        return std::min(needed, history_.due_at_rest());
      },
      [this](Clock::time_point due) {
        if (Evidence* evidence = evidence_in_use_) evidence->WatchForStalls(death_, due);
      });
}

void Instruments::RunSampler(JNIEnv* env, const std::vector<SourceSpec>& sources, PauseHook pauses) {
  exhaustion_.ExcuseThisThread();
  Sampler& sampler = sampler_.emplace(env, events_->jvmti(), sources, Lane::Parts{metrics_, hotspot_.get(), death_},
                                      pauses, canary_.errand());
  Jni jni(env, events_->jvmti());
  Beans beans(jni);
  const auto turn = [&](bool in_full) {
    const Settings latest = settings_.Get();
    SwitchHooks(env, *latest);
    mbeans_.StartIfWanted(jni);
    const Clock::time_point needed = Tick(sampler, sampler_state_, latest, in_full);
    return std::min(needed, PursueEvidence(jni, beans));
  };
  sampler_state_.rhythm.Run(turn);
  sampler.Hasten(1s);
  if (!death_.IsOpen()) turn(true);
  last_sample_.Open();
}

PauseHook Instruments::HookPauses(bool since_start) {
  Feed& feed = metrics_.AddFeed("gc_pauses");
  try {
    events_->WatchPauses(pauses_.emplace(hotspot_.get(), JdkOf(events_->jvmti()), metrics_, since_start));
    feed.Succeed();
    return pauses_->hook();
  } catch (const std::exception& error) {
    feed.Fail(error.what());
    return {};
  }
}

void Instruments::SwitchHooks(JNIEnv* env, const AllSourceSettings& settings) {
  Flip(out_of_memory_, settings.at("out_of_memory").enabled, exhaustion_,
       [&] { out_of_memory_.on ? events_->WatchExhaustion(exhaustion_) : events_->IgnoreExhaustion(); });
  Flip(stalls_, settings.at("stalls").enabled, canary_, [&] {
    canary_.SetWatching(stalls_.on);
    if (!stalls_.on || canary_has_thread_) return;
    Jni jni(env, events_->jvmti());
    StartAgentThread(jni, "jvmexp-canary", [this](JNIEnv* own) { canary_.Run(own, death_); });
    canary_has_thread_ = true;
  });
  SwitchEvidence(env, settings);
}

void Instruments::SwitchEvidence(JNIEnv* env, const AllSourceSettings& settings) {
  const SourceSettings& wanted = settings.at("evidence");
  if (std::exchange(evidence_switch_.on, wanted.enabled) == wanted.enabled) return;
  evidence_switch_.feed->Clear();
  try {
    if (!evidence_ && (wanted.asked_for || !IsOpenJ9(events_->jvmti()))) {
      evidence_in_use_ = &evidence_.emplace(vm_, metrics_, hotspot_.get(), since_start_);
      exhaustion_.SetWitness(&*evidence_);
      if (settings.at("direct_buffer_callers").enabled) evidence_->WrapRuntimeGc();
    }
    if (evidence_) evidence_->Switch(env, wanted.enabled);
  } catch (const std::exception& error) {
    evidence_switch_.feed->Fail(error.what());
  }
}

Clock::time_point Instruments::PursueEvidence(Jni& jni, Beans& beans) {
  if (!evidence_ || !evidence_switch_.on || death_.IsOpen()) return Clock::time_point::max();
  FunctionSource turn([&](Snapshot& /*out*/) { evidence_->Pursue(jni, beans); });
  evidence_switch_.feed->Refresh(turn);
  return evidence_->NextTurn();
}

void Instruments::Flip(Switch& hook, bool on, const Scrapeable& values, const std::function<void()>& apply) {
  if (std::exchange(hook.on, on) == on) return;
  hook.feed->Clear();
  try {
    apply();
    if (on) hook.feed->ReadAtScrape(SourceOf([&values](Snapshot& out) { values.AddTo(out); }));
  } catch (const std::exception& error) {
    hook.feed->Fail(error.what());
  }
}

Clock::time_point Instruments::Tick(Lane& lane, LaneState& state, const Settings& settings, bool in_full) {
  const Clock::time_point needed =
      lane.Tick(settings, Clock::now(), in_full, [&] { WarnOfNewTrouble(state, settings); });
  state.ticked.Open();
  return needed;
}

// The lane that settles last speaks for both, so that neither waits.
void Instruments::WarnOfNewTrouble(LaneState& state, const Settings& settings) {
  {
    const std::scoped_lock lock(warning_);
    state.settled = settings;
    if (native_state_.settled != sampler_state_.settled) return;
  }
  std::vector<std::string> lines = DescribeTrouble(metrics_);
  std::vector<std::string> said = lines;
  {
    const std::scoped_lock lock(warning_);
    trouble_.swap(said);
  }
  for (const std::string& line : lines) {
    if (std::ranges::count(said, line) == 0) Warn(line);
  }
}

Snapshot Instruments::ReadForHistory() const {
  Snapshot values = ValuesOf(metrics_.heap());
  for (const char* source : {"threads", "gc_collections", "stalls"}) metrics_.AddFeedTo(source, values);
  if (const auto stalled = metrics_.stall().StalledFor(Clock::now()))
    values.Add(family::kStalled, {}, Seconds(*stalled));
  if (const auto cpu = ReadClock(CLOCK_PROCESS_CPUTIME_ID)) values.Add(family::kProcessCpu, {}, Seconds(*cpu));
  return values;
}

void Instruments::Abandon() {
  death_.Open();
  native_state_.rhythm.End();
  sampler_state_.rhythm.End();
}

void Instruments::TakeLastSample(Clock::time_point deadline) {
  sampler_state_.rhythm.End();
  last_sample_.WaitUntil(deadline);
}

void Instruments::Freshen() const {
  for (const LaneState* lane : {&native_state_, &sampler_state_}) lane->rhythm.Ask();
  // A pause is worth waiting out only at rest, where the last readings are those of the last scrape.
  const bool is_paused = metrics_.heap().epoch() % 2 == 1 && stillness_.IsChanging();
  if (is_paused || metrics_.stall().StalledFor(Clock::now()).value_or(0s) > 0s) return;
  for (const LaneState* lane : {&native_state_, &sampler_state_}) lane->rhythm.AwaitAnswer(StallClock::kShortestStall);
}

void Instruments::AwaitFirstSample(Clock::time_point deadline) const {
  for (const LaneState* lane : {&native_state_, &sampler_state_}) lane->ticked.WaitUntil(deadline);
}

}  // namespace jvm_exporter
