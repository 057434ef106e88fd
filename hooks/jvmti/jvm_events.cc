#include "hooks/jvmti/jvm_events.h"

#include <stdexcept>
#include <utility>

#include "hooks/jvm/jvmti_calls.h"

namespace jvm_exporter {
namespace {

/// A process has one. Asking JVMTI for the environment's own storage would be a tenth of a hook's time.
std::atomic<PauseWatcher*> pause_watcher = nullptr;

[[gnu::hot]] void JNICALL OnPauseStart(jvmtiEnv* /*jvmti*/) { pause_watcher.load()->OnStart(); }
[[gnu::hot]] void JNICALL OnPauseFinish(jvmtiEnv* /*jvmti*/) { pause_watcher.load()->OnFinish(); }

}  // namespace

JvmEvents::JvmEvents(JavaVM* vm, std::function<void(std::string_view)> on_death) : on_death_(std::move(on_death)) {
  if (vm->GetEnv(reinterpret_cast<void**>(&jvmti_), JVMTI_VERSION_1_2) != JNI_OK) {
    throw std::runtime_error("this JVM has no JVMTI 1.2");
  }
  CheckJvmti(jvmti_->SetEnvironmentLocalStorage(this), "SetEnvironmentLocalStorage");
  jvmtiEventCallbacks callbacks{};
  callbacks.VMInit = [](jvmtiEnv* jvmti, JNIEnv* env, jthread /*thread*/) { Of(jvmti).start_(env); };
  callbacks.VMDeath = [](jvmtiEnv* jvmti, JNIEnv* /*env*/) {
    JvmEvents& events = Of(jvmti);
    jvmtiThreadInfo thread{};
    jvmti->GetThreadInfo(nullptr, &thread);
    const JvmtiBuffer<char> name(thread.name, {jvmti});
    events.on_death_(name ? name.get() : "");
  };
  callbacks.GarbageCollectionStart = OnPauseStart;
  callbacks.GarbageCollectionFinish = OnPauseFinish;
  callbacks.ResourceExhausted = [](jvmtiEnv* jvmti, JNIEnv* env, jint flags, const void* /*reserved*/,
                                   const char* description) {
    Of(jvmti).exhaustion_.load()->OnExhausted(env, flags, description);
  };
  CheckJvmti(jvmti_->SetEventCallbacks(&callbacks, sizeof(callbacks)), "SetEventCallbacks");
  Switch(JVMTI_EVENT_VM_DEATH);
}

JvmEvents& JvmEvents::Of(jvmtiEnv* jvmti) noexcept {
  void* events = nullptr;
  jvmti->GetEnvironmentLocalStorage(&events);
  return *static_cast<JvmEvents*>(events);
}

void JvmEvents::Switch(jvmtiEvent event, jvmtiEventMode mode) {
  CheckJvmti(jvmti_->SetEventNotificationMode(mode, event, nullptr), "SetEventNotificationMode");
}

void JvmEvents::OnInit(std::function<void(JNIEnv*)> start) {
  start_ = std::move(start);
  Switch(JVMTI_EVENT_VM_INIT);
}

void JvmEvents::WatchPauses(PauseWatcher& watcher) {
  const jvmtiCapabilities needed{.can_generate_garbage_collection_events = 1};
  CheckJvmti(jvmti_->AddCapabilities(&needed), "AddCapabilities");
  pause_watcher = &watcher;
  // In this order, so that no pause is begun and left open.
  Switch(JVMTI_EVENT_GARBAGE_COLLECTION_FINISH);
  Switch(JVMTI_EVENT_GARBAGE_COLLECTION_START);
}

void JvmEvents::WatchExhaustion(ExhaustionCounter& counter) {
  const jvmtiCapabilities needed{.can_generate_resource_exhaustion_heap_events = 1,
                                 .can_generate_resource_exhaustion_threads_events = 1};
  CheckJvmti(jvmti_->AddCapabilities(&needed), "AddCapabilities");
  exhaustion_ = &counter;
  Switch(JVMTI_EVENT_RESOURCE_EXHAUSTED);
}

void JvmEvents::IgnoreExhaustion() { Switch(JVMTI_EVENT_RESOURCE_EXHAUSTED, JVMTI_DISABLE); }

}  // namespace jvm_exporter
