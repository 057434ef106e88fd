// Holds every GC pause open for as long as the file named in its argument exists.

#include <jvmti.h>
#include <unistd.h>

#include <cstring>

namespace {

const char* freeze_file = nullptr;

void JNICALL OnGcStart(jvmtiEnv* /*jvmti*/) {
  while (access(freeze_file, F_OK) == 0) usleep(10'000);
}

}  // namespace

JNIEXPORT jint JNICALL Agent_OnLoad(JavaVM* vm, char* argument, void* /*reserved*/) {
  freeze_file = strdup(argument);
  jvmtiEnv* jvmti = nullptr;
  if (vm->GetEnv(reinterpret_cast<void**>(&jvmti), JVMTI_VERSION_1_2) != JNI_OK) return JNI_ERR;
  const jvmtiCapabilities capabilities{.can_generate_garbage_collection_events = 1};
  const jvmtiEventCallbacks callbacks{.GarbageCollectionStart = OnGcStart};
  jvmti->AddCapabilities(&capabilities);
  jvmti->SetEventCallbacks(&callbacks, sizeof(callbacks));
  return jvmti->SetEventNotificationMode(JVMTI_ENABLE, JVMTI_EVENT_GARBAGE_COLLECTION_START, nullptr);
}
