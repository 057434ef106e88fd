// Times the GC hooks of the agents between its two loads: first with the argument "before", then with "after".
// At exit it prints the median nanoseconds that they took of a pause.

#include <jvmti.h>

#include <algorithm>
#include <array>
#include <chrono>
#include <cstdio>
#include <string_view>

namespace {

using Clock = std::chrono::steady_clock;

Clock::time_point entered;
std::array<Clock::rep, 100'000> pauses;
std::size_t count = 0;

void JNICALL Before(jvmtiEnv* /*jvmti*/) { entered = Clock::now(); }

void JNICALL AfterStart(jvmtiEnv* /*jvmti*/) { pauses[count] += (Clock::now() - entered).count(); }

void JNICALL AfterFinish(jvmtiEnv* jvmti) {
  AfterStart(jvmti);
  count = std::min(count + 1, pauses.size() - 1);
}

void JNICALL Report(jvmtiEnv* /*jvmti*/, JNIEnv* /*env*/) {
  std::sort(pauses.begin(), pauses.begin() + count);
  std::printf("hook nanoseconds: %ld\n", pauses[count / 2]);
  std::fflush(stdout);
}

}  // namespace

JNIEXPORT jint JNICALL Agent_OnLoad(JavaVM* vm, char* argument, void* /*reserved*/) {
  jvmtiEnv* jvmti = nullptr;
  if (vm->GetEnv(reinterpret_cast<void**>(&jvmti), JVMTI_VERSION_1_2) != JNI_OK) return JNI_ERR;
  const jvmtiCapabilities capabilities{.can_generate_garbage_collection_events = 1};
  const jvmtiEventCallbacks before{.GarbageCollectionStart = Before, .GarbageCollectionFinish = Before};
  const jvmtiEventCallbacks after{
      .VMDeath = Report, .GarbageCollectionStart = AfterStart, .GarbageCollectionFinish = AfterFinish};
  jvmti->AddCapabilities(&capabilities);
  jvmti->SetEventCallbacks(std::string_view(argument) == "before" ? &before : &after, sizeof(before));
  for (const jvmtiEvent event :
       {JVMTI_EVENT_VM_DEATH, JVMTI_EVENT_GARBAGE_COLLECTION_START, JVMTI_EVENT_GARBAGE_COLLECTION_FINISH}) {
    jvmti->SetEventNotificationMode(JVMTI_ENABLE, event, nullptr);
  }
  return JNI_OK;
}
