// Takes the capability to sample allocations, as a profiler would. It fails to load if it cannot. When attached it
// gives the capability back.

#include <jvmti.h>

namespace {

constexpr jvmtiCapabilities kSampling{.can_generate_sampled_object_alloc_events = 1};

jint Take(JavaVM* vm, bool keep) {
  jvmtiEnv* jvmti = nullptr;
  if (vm->GetEnv(reinterpret_cast<void**>(&jvmti), JVMTI_VERSION_1_2) != JNI_OK) return JNI_ERR;
  const jvmtiError error = jvmti->AddCapabilities(&kSampling);
  if (!keep) jvmti->RelinquishCapabilities(&kSampling);
  return error;
}

}  // namespace

JNIEXPORT jint JNICALL Agent_OnLoad(JavaVM* vm, char* /*argument*/, void* /*reserved*/) { return Take(vm, true); }
JNIEXPORT jint JNICALL Agent_OnAttach(JavaVM* vm, char* /*argument*/, void* /*reserved*/) { return Take(vm, false); }
