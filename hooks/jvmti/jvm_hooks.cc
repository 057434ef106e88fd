#include "hooks/jvmti/jvm_hooks.h"

#include <exception>
#include <new>
#include <stdexcept>
#include <utility>

#include "hooks/hotspot/vm_flags.h"
#include "hooks/jvmti/agent_thread.h"
#include "hooks/jvmti/canary.h"
#include "hooks/jvmti/jvmti_calls.h"
#include "hooks/openj9/extensions.h"
#include "hooks/warn.h"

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
    const VmFlags flags(hotspot->structs());
    const std::optional<double> metaspace = flags.Number("MaxMetaspaceSize");
    return (metaspace && *metaspace <= kQuicklyFilledMetaspace) ||
           (heap <= kQuicklyFilledTouchedHeap && flags.IsOn("AlwaysPreTouch"));
  } catch (const std::runtime_error&) {
    // The sources that need flags say why there are none.
    return false;
  }
}

}  // namespace

JvmHooks::JvmHooks(JavaVM* vm, JvmMetrics& metrics, AllSourceSettings settings)
    : vm_(vm), metrics_(metrics), settings_(std::move(settings)) {}

JvmHooks& JvmHooks::Of(jvmtiEnv* jvmti) noexcept {
  void* hooks = nullptr;
  jvmti->GetEnvironmentLocalStorage(&hooks);
  return *static_cast<JvmHooks*>(hooks);
}

void JvmHooks::Load() {
  Connect();
  Enable(JVMTI_EVENT_VM_INIT);
}

void JvmHooks::Attach() {
  Connect();
  JNIEnv* env = nullptr;
  if (vm_->GetEnv(reinterpret_cast<void**>(&env), JNI_VERSION_1_8) != JNI_OK)
    throw std::runtime_error("JNI is missing");
  Start(env, false);
}

void JvmHooks::Connect() {
  if (vm_->GetEnv(reinterpret_cast<void**>(&jvmti_), JVMTI_VERSION_1_2) != JNI_OK) {
    throw std::runtime_error("this JVM has no JVMTI 1.2");
  }
  CheckJvmti(jvmti_->SetEnvironmentLocalStorage(this), "SetEnvironmentLocalStorage");
  jvmtiEventCallbacks callbacks{};
  callbacks.VMInit = [](jvmtiEnv* jvmti, JNIEnv* env, jthread /*thread*/) {
    WarnIfItThrows("most metrics are missing", [&] { Of(jvmti).Start(env, true); });
  };
  // HotSpot's exit waits 300 ms for a thread that is asleep in native code, so ours are woken to end.
  callbacks.VMDeath = [](jvmtiEnv* jvmti, JNIEnv* /*env*/) { Of(jvmti).death_.Open(); };
  callbacks.GarbageCollectionStart = [](jvmtiEnv* jvmti) { Of(jvmti).pauses_->OnStart(); };
  callbacks.GarbageCollectionFinish = [](jvmtiEnv* jvmti) { Of(jvmti).pauses_->OnFinish(); };
  callbacks.ResourceExhausted = [](jvmtiEnv* jvmti, JNIEnv* /*env*/, jint flags, const void* /*reserved*/,
                                   const char* description) {
    JvmHooks& hooks = Of(jvmti);
    hooks.exhaustion_->OnExhausted(flags, description, std::this_thread::get_id() == hooks.sampler_thread_.load());
  };
  CheckJvmti(jvmti_->SetEventCallbacks(&callbacks, sizeof(callbacks)), "SetEventCallbacks");
  Enable(JVMTI_EVENT_VM_DEATH);
}

void JvmHooks::Enable(jvmtiEvent event) {
  CheckJvmti(jvmti_->SetEventNotificationMode(JVMTI_ENABLE, event, nullptr), "SetEventNotificationMode");
}

void JvmHooks::StartHook(const std::string& name, const std::function<void()>& start) {
  if (!settings_.at(name).enabled) return;
  Feed& feed = metrics_.AddFeed(name);
  try {
    start();
    feed.Succeed();
  } catch (const std::exception& error) {
    feed.Fail(error.what());
  }
}

void JvmHooks::Start(JNIEnv* env, bool since_start) {
  for (const std::string_view name : SourcesReplacedByOpenJ9(jvmti_, settings_)) {
    settings_.at(std::string(name)).enabled = false;
  }
  if (settings_.at("hotspot").enabled) hotspot_ = HotSpot::Find(vm_);
  const PerfData* perf = hotspot_ ? hotspot_->perf() : nullptr;
  if (const CollectorRules* rules = perf ? RulesOf(*perf) : nullptr) metrics_.heap().SetFreeing(rules->freeing);

  StartHook("gc_pauses", [&] {
    const jvmtiCapabilities needed{.can_generate_garbage_collection_events = 1};
    CheckJvmti(jvmti_->AddCapabilities(&needed), "AddCapabilities");
    pauses_.emplace(hotspot_.get(), metrics_, since_start);
    // In this order, so that no pause is begun and left open.
    Enable(JVMTI_EVENT_GARBAGE_COLLECTION_FINISH);
    Enable(JVMTI_EVENT_GARBAGE_COLLECTION_START);
    counting_pauses_ = true;
  });
  StartHook("out_of_memory", [&] {
    const jvmtiCapabilities needed{.can_generate_resource_exhaustion_heap_events = 1,
                                   .can_generate_resource_exhaustion_threads_events = 1};
    CheckJvmti(jvmti_->AddCapabilities(&needed), "AddCapabilities");
    exhaustion_.emplace(metrics_);
    Enable(JVMTI_EVENT_RESOURCE_EXHAUSTED);
  });
  Jni jni(env, jvmti_);
  StartHook("stalls",
            [&] { StartAgentThread(jni, "jvmexp-canary", [this](JNIEnv* own) { RunCanary(own, metrics_, death_); }); });
  StartAgentThread(jni, "jvmexp-sampler", [this](JNIEnv* own) { Sample(own); });
  if (since_start && CouldRunOutAtOnce(jni, hotspot_.get()))
    first_sample_.WaitUntil(Clock::now() + kLongestStartUpWait);
}

void JvmHooks::Sample(JNIEnv* env) {
  sampler_thread_ = std::this_thread::get_id();
  sampler_.emplace(env, jvmti_,
                   Sampler::Parts{metrics_, settings_, hotspot_.get(), counting_pauses_ ? &*pauses_ : nullptr, death_});
  for (Clock::time_point due = Clock::now(); !death_.WaitUntil(due); due = Clock::now() + 1s) {
    try {
      sampler_->Tick();
    } catch (const std::bad_alloc&) {
      // Native memory may come back, and until then the sampler's age shows.
      continue;
    }
    first_sample_.Open();
  }
}

}  // namespace jvm_exporter
