// Counts the calls to the C library that other agents make in their GC hooks. It is preloaded, and also loaded as an
// agent twice: with "open" before those that it audits and with "close" after them, since the JVM calls agents in the
// order in which they were loaded. At exit it prints "audit: NAME COUNT" to stderr for each function that was called.
//
// With "allocate" or "lock" it is an agent that misbehaves, to show that the audit notices.

#include <dlfcn.h>
#include <jvmti.h>

#include <atomic>
#include <cstdio>
#include <mutex>
#include <string>
#include <string_view>

// The last but one is what a spinning thread calls, and the last is allowed: it shows that the hooks were seen at all.
// clang-format off
#define AUDITED(F) \
  F(malloc) F(calloc) F(realloc) F(free) F(aligned_alloc) F(posix_memalign) F(pthread_mutex_lock) \
  F(pthread_mutex_trylock) F(pthread_rwlock_rdlock) F(pthread_rwlock_wrlock) F(pthread_spin_lock) \
  F(sem_post) F(read) F(write) F(sched_yield) F(clock_gettime)
// clang-format on

namespace {

[[gnu::tls_model("initial-exec")]] thread_local bool in_hook = false;

/// Each of the functions takes and returns at most these, in registers.
using Function = void* (*)(void*, void*, void*);

struct Audited {
  const char* name;
  std::atomic<Function> real = nullptr;
  std::atomic<long> calls = 0;

  void* Call(void* first, void* second, void* third) {
    if (in_hook) ++calls;
    if (real == nullptr) real = reinterpret_cast<Function>(dlsym(RTLD_NEXT, name));
    return real.load()(first, second, third);
  }
};

}  // namespace

#define INTERPOSE(name)                                                             \
  static constinit Audited audited_##name{#name};                                   \
  extern "C" JNIEXPORT void* Interposed_##name(void*, void*, void*) __asm__(#name); \
  void* Interposed_##name(void* first, void* second, void* third) { return audited_##name.Call(first, second, third); }
AUDITED(INTERPOSE)

namespace {

void JNICALL Report(jvmtiEnv* /*jvmti*/, JNIEnv* /*env*/) {
#define ADDRESS(name) &audited_##name,
  for (const Audited* function : {AUDITED(ADDRESS)}) {
    if (function->calls > 0) std::fprintf(stderr, "audit: %s %ld\n", function->name, function->calls.load());
  }
}

jvmtiEventGarbageCollectionStart HookFor(std::string_view role) {
  static std::mutex mutex;
  if (role == "open") return [](jvmtiEnv* /*jvmti*/) { in_hook = true; };
  if (role == "close") return [](jvmtiEnv* /*jvmti*/) { in_hook = false; };
  if (role == "lock") return [](jvmtiEnv* /*jvmti*/) { const std::scoped_lock lock(mutex); };
  return [](jvmtiEnv* /*jvmti*/) { std::string().reserve(100); };
}

}  // namespace

JNIEXPORT jint JNICALL Agent_OnLoad(JavaVM* vm, char* argument, void* /*reserved*/) {
  const std::string_view role = argument;
  jvmtiEnv* jvmti = nullptr;
  if (vm->GetEnv(reinterpret_cast<void**>(&jvmti), JVMTI_VERSION_1_2) != JNI_OK) return JNI_ERR;
  const jvmtiCapabilities capabilities{.can_generate_garbage_collection_events = 1};
  const jvmtiEventCallbacks callbacks{.VMDeath = role == "close" ? Report : nullptr,
                                      .GarbageCollectionStart = HookFor(role),
                                      .GarbageCollectionFinish = HookFor(role)};
  jvmti->AddCapabilities(&capabilities);
  jvmti->SetEventCallbacks(&callbacks, sizeof(callbacks));
  for (const jvmtiEvent event :
       {JVMTI_EVENT_VM_DEATH, JVMTI_EVENT_GARBAGE_COLLECTION_START, JVMTI_EVENT_GARBAGE_COLLECTION_FINISH}) {
    if (jvmti->SetEventNotificationMode(JVMTI_ENABLE, event, nullptr) != JVMTI_ERROR_NONE) return JNI_ERR;
  }
  return JNI_OK;
}
