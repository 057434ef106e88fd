#include "hooks/management/java_threads.h"

#include <algorithm>
#include <array>
#include <stdexcept>
#include <string_view>

#include "hooks/jvm/jdk_internals.h"
#include "hooks/jvm/jvmti_calls.h"

namespace jvm_exporter {
namespace {

constexpr std::string_view kOurPrefix = "jvmexp";
constexpr std::size_t kBatchSize = 32;

jfieldID RequireField(const Jni& jni, jclass type, const char* name, const char* signature) {
  if (jfieldID field = FindField(jni, type, name, signature)) return field;
  throw std::runtime_error(std::string("this JDK's threads and locks have no field ") + name);
}

}  // namespace

JavaThreads::JavaThreads(Jni& jni)
    : jni_(jni),
      thread_(jni.Class("java/lang/Thread")),
      ownable_lock_(jni.Class("java/util/concurrent/locks/AbstractOwnableSynchronizer")),
      get_id_(jni.Method(thread_, "getId", "()J")),
      get_state_(jni.Method(thread_, "getState", "()Ljava/lang/Thread$State;")),
      name_(RequireField(jni, thread_, "name", "Ljava/lang/String;")),
      park_blocker_(RequireField(jni, thread_, "parkBlocker", "Ljava/lang/Object;")),
      lock_owner_(RequireField(jni, ownable_lock_, "exclusiveOwnerThread", "Ljava/lang/Thread;")),
      ordinal_(RequireField(jni, jni.Class("java/lang/Thread$State"), "ordinal", "I")),
      continuation_(FindField(jni, thread_, "cont", "Ljdk/internal/vm/Continuation;")) {}

std::size_t JavaThreads::ForEach(const std::function<void(jthread)>& visit) const {
  const LocalFrame frame(jni_);
  jint count = 0;
  jthread* threads = nullptr;
  CheckJvmti(jni_.jvmti()->GetAllThreads(&count, &threads), "GetAllThreads");
  const JvmtiBuffer<jthread> owned(threads, {jni_.jvmti()});
  // The references exist already, so a refusal does no harm; this only tells -Xcheck:jni of them.
  jni_.Checked<void>([&] { jni_.env()->EnsureLocalCapacity(count + 64); });
  std::size_t visited = 0;
  for (jthread thread : std::span(threads, static_cast<std::size_t>(count))) {
    const LocalFrame thread_frame(jni_);
    if (!IsCounted(thread)) continue;
    visit(thread);
    ++visited;
  }
  return visited;
}

bool JavaThreads::IsCounted(jthread thread) const {
  std::array<jchar, kOurPrefix.size()> start{};
  constexpr auto kLength = static_cast<jsize>(start.size());
  auto* name = static_cast<jstring>(jni_.env()->GetObjectField(thread, name_));
  // A native thread that is attaching is listed before its constructor has run.
  if (name == nullptr) return false;
  if (jni_.env()->GetStringLength(name) < kLength) return true;
  jni_.Checked<void>([&] { jni_.env()->GetStringRegion(name, 0, kLength, start.data()); });
  return !std::ranges::equal(start, kOurPrefix);
}

// The calls are not virtual, because a subclass of Thread may override both methods.
ThreadId JavaThreads::Id(jthread thread) const {
  return jni_.Checked<jlong>([&] { return jni_.env()->CallNonvirtualLongMethod(thread, thread_, get_id_); });
}

ThreadState JavaThreads::State(jthread thread) const {
  JNIEnv& env = *jni_.env();
  if (continuation_ != nullptr && env.GetObjectField(thread, continuation_) != nullptr) return ThreadState::kWaiting;
  auto* state = jni_.Checked<jobject>([&] { return env.CallNonvirtualObjectMethod(thread, thread_, get_state_); });
  return static_cast<ThreadState>(std::min(env.GetIntField(state, ordinal_), static_cast<jint>(ThreadState::kUnknown)));
}

std::string JavaThreads::Name(jthread thread) const {
  return jni_.Text(static_cast<jstring>(jni_.env()->GetObjectField(thread, name_)));
}

jthread JavaThreads::ParkedLockOwner(jthread thread) const {
  JNIEnv& env = *jni_.env();
  jobject blocker = env.GetObjectField(thread, park_blocker_);
  if (blocker == nullptr || env.IsInstanceOf(blocker, ownable_lock_) == JNI_FALSE) return nullptr;
  return env.GetObjectField(blocker, lock_owner_);
}

void JavaThreads::InBatches(std::span<const ThreadId> ids,
                            const std::function<void(std::span<const ThreadId>, jlongArray)>& use) const {
  for (std::size_t first = 0; first < ids.size(); first += kBatchSize) {
    const LocalFrame frame(jni_);
    const std::span<const ThreadId> batch = ids.subspan(first, std::min(kBatchSize, ids.size() - first));
    const auto size = static_cast<jsize>(batch.size());
    auto* array = jni_.Checked<jlongArray>([&] { return jni_.env()->NewLongArray(size); });
    jni_.Checked<void>([&] { jni_.env()->SetLongArrayRegion(array, 0, size, batch.data()); });
    use(batch, array);
  }
}

}  // namespace jvm_exporter
