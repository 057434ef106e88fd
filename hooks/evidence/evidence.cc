#include "hooks/evidence/evidence.h"

#include <algorithm>
#include <exception>
#include <stdexcept>
#include <utility>

#include "hooks/evidence/guest.h"
#include "hooks/evidence/inquiries.h"
#include "hooks/jvm/jvmti_calls.h"
#include "metrics/incidents/blame.h"

namespace jvm_exporter {
namespace {

using RuntimeGc = void (*)(JNIEnv*, jobject);

/// A native method gets no argument of ours.
std::atomic<RuntimeGc> jdks_runtime_gc = nullptr;
std::atomic<Evidence*> runtime_gc_watcher = nullptr;

jvmtiEnv* NewEnvironment(JavaVM* vm) {
  jvmtiEnv* jvmti = nullptr;
  if (vm->GetEnv(reinterpret_cast<void**>(&jvmti), JVMTI_VERSION_1_2) != JNI_OK)
    throw std::runtime_error("this JVM has no JVMTI 1.2");
  // What is refused leaves lines, or threads' times, unknown.
  for (const jvmtiCapabilities& wanted :
       {jvmtiCapabilities{.can_get_line_numbers = 1}, jvmtiCapabilities{.can_get_thread_cpu_time = 1}}) {
    jvmti->AddCapabilities(&wanted);
  }
  return jvmti;
}

Scene SceneOf(jvmtiEnv* jvmti, JvmMetrics& metrics, const HotSpot* hotspot, bool since_start) {
  return {metrics, hotspot, jvmti, JdkOf(jvmti), since_start};
}

std::unique_ptr<LeakFinder> FinderFor(const Scene& scene, AllocationSampler& sampler) {
  if (scene.jdk >= 11) return FindLeaksBySite(scene, sampler);
  return scene.hotspot != nullptr ? FindLeaksByClass(scene) : nullptr;
}

}  // namespace

Evidence::Evidence(JavaVM* vm, JvmMetrics& metrics, const HotSpot* hotspot, bool since_start)
    : scene_(SceneOf(NewEnvironment(vm), metrics, hotspot, since_start)),
      sampler_(scene_),
      leaks_(scene_, FinderFor(scene_, sampler_)),
      threads_(scene_),
      stalls_(scene_),
      buffers_(scene_),
      inquiries_{&leaks_, &stalls_, &buffers_, &threads_} {
  for (const auto make : kInquiryMakers) inquiries_.push_back(others_.emplace_back(make(scene_)).get());
  CheckJvmti(scene_.jvmti->SetEnvironmentLocalStorage(this), "SetEnvironmentLocalStorage");
  jvmtiEventCallbacks callbacks{};
  callbacks.SampledObjectAlloc = [](jvmtiEnv* jvmti, JNIEnv* env, jthread thread, jobject object, jclass type,
                                    jlong size) {
    AsAGuest([&] { Of(jvmti).sampler_.OnAllocation(env, thread, object, type, size); });
  };
  callbacks.ThreadStart = [](jvmtiEnv* jvmti, JNIEnv* env, jthread thread) {
    AsAGuest([&] { Of(jvmti).threads_.OnStart(env, thread); });
  };
  callbacks.NativeMethodBind = OnBind;
  CheckJvmti(scene_.jvmti->SetEventCallbacks(&callbacks, sizeof(callbacks)), "SetEventCallbacks");
}

Evidence& Evidence::Of(jvmtiEnv* jvmti) noexcept {
  void* evidence = nullptr;
  jvmti->GetEnvironmentLocalStorage(&evidence);
  return *static_cast<Evidence*>(evidence);
}

void Evidence::WrapRuntimeGc() {
  const jvmtiCapabilities needed{.can_generate_native_method_bind_events = 1};
  CheckJvmti(scene_.jvmti->AddCapabilities(&needed), "AddCapabilities");
  runtime_gc_watcher = this;
  CheckJvmti(scene_.jvmti->SetEventNotificationMode(JVMTI_ENABLE, JVMTI_EVENT_NATIVE_METHOD_BIND, nullptr),
             "SetEventNotificationMode");
}

void Evidence::OnBind(jvmtiEnv* jvmti, JNIEnv* /*env*/, jthread /*thread*/, jmethodID method, void* address,
                      void** replacement) {
  AsAGuest([&] {
    char* name = nullptr;
    jclass type = nullptr;
    jvmti->GetMethodName(method, &name, nullptr, nullptr);
    const JvmtiBuffer<char> owned(name, {jvmti});
    if (name == nullptr || std::string_view(name) != "gc") return;
    jvmti->GetMethodDeclaringClass(method, &type);
    if (SignatureOf(jvmti, type) != "Ljava/lang/Runtime;") return;
    const RuntimeGc wrapper = [](JNIEnv* env, jobject runtime) {
      Evidence& evidence = *runtime_gc_watcher;
      if (evidence.on_) AsAGuest([&] { evidence.buffers_.OnCollect(env); });
      jdks_runtime_gc.load()(env, runtime);
    };
    // Two threads can bind it at once, and another agent may bind it again to a wrapper of ours.
    RuntimeGc known = nullptr;
    const auto original = reinterpret_cast<RuntimeGc>(address);
    if (jdks_runtime_gc.compare_exchange_strong(known, original) || known == original)
      *replacement = reinterpret_cast<void*>(wrapper);
  });
}

void Evidence::Switch(JNIEnv* env, bool on) {
  on_ = on;
  if (on) return;
  for (Inquiry* inquiry : inquiries_) inquiry->Drop(env);
  scene_.metrics.casebook().Clear();
}

std::vector<Event> Evidence::TakeNews() {
  const EventStore& events = scene_.metrics.heap().events();
  const std::uint64_t count = events.incident_count();
  if (std::exchange(incident_count_, count) == count) return {};
  std::vector<Event> news;
  std::map<std::uint64_t, std::int64_t> known;
  // After a reload, what is older than this is past looking into.
  const WallTime stale = std::chrono::system_clock::now() - std::chrono::minutes(1);
  for (const Event& incident : events.Incidents()) {
    known[incident.sequence] = incident.count;
    if (known_[incident.sequence] != incident.count && incident.latest_time() > stale) news.push_back(incident);
  }
  known_ = std::move(known);
  return news;
}

void Evidence::Pursue(Jni& jni, Beans& beans) {
  const std::vector<Event> news = TakeNews();
  const Inquiry::Clock::time_point now = Inquiry::Clock::now();
  const auto gap = std::chrono::round<std::chrono::seconds>(now - last_turn_);
  // Some count their turns as seconds, and a scrape can bring the sampler back sooner.
  if (gap.count() == 0 && news.empty()) return;
  last_turn_ = now;
  const auto skipped = static_cast<int>(std::clamp(gap, std::chrono::seconds(1), Inquiry::kLongestGap).count() - 1);
  std::exception_ptr failure;
  for (Inquiry* inquiry : inquiries_) {
    try {
      const LocalFrame frame(jni);
      inquiry->Pursue({jni, beans, news, Inquiry::Clock::now(), skipped});
    } catch (const std::exception&) {
      // A full heap is the application's trouble, not a fault here.
      if (jni.TakeOutOfMemory()) {
        scene_.metrics.heap().room().NoteOutOfMemory();
      } else if (!failure) {
        failure = std::current_exception();
      }
    }
  }
  if (failure) std::rethrow_exception(failure);
}

Inquiry::Clock::time_point Evidence::NextTurn() const {
  Inquiry::Clock::time_point next = last_turn_ + Inquiry::kLongestGap;
  for (const Inquiry* inquiry : inquiries_) next = std::min(next, inquiry->NextTurn());
  return next;
}

void Evidence::WatchForStalls(const Latch& end, Inquiry::Clock::time_point due) {
  if (on_) stalls_.Watch(end, due);
}

void Evidence::OnExhausted(JNIEnv* env, std::uint64_t sequence, std::string_view resource) noexcept {
  if (!on_) return;
  AsAGuest([&] {
    const std::string word = OwnThreadWord(scene_.jvmti);
    Suspect victim =
        SuspectAt("victim", "the victim, which need not be to blame: thread " + word, StackOf(scene_.jvmti, env));
    victim.facts = {{"thread", word}};
    if (resource == "heap") leaks_.OnOutOfMemory(env, sequence);
    scene_.metrics.casebook().AttachVictim(sequence, std::move(victim));
  });
}

}  // namespace jvm_exporter
