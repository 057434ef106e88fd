// Makes the Metaspace pool's getUsage fail for as long as a file exists in the folder that its argument names:
// "internal_error" throws one, "out_of_memory" has the calling thread really run out of heap, and
// "error_without_collection" throws an OutOfMemoryError as if it had.

#include <jvmti.h>
#include <unistd.h>

#include <cstring>
#include <string>
#include <string_view>

namespace {

using GetUsage = jobject(JNICALL*)(JNIEnv*, jobject);

const char* folder = nullptr;
GetUsage real_get_usage = nullptr;

bool Exists(const char* file) { return access((std::string(folder) + "/" + file).c_str(), F_OK) == 0; }

bool IsMetaspace(JNIEnv* env, jobject pool) {
  jfieldID field = env->GetFieldID(env->GetObjectClass(pool), "name", "Ljava/lang/String;");
  auto* name = static_cast<jstring>(env->GetObjectField(pool, field));
  const char* text = env->GetStringUTFChars(name, nullptr);
  const bool is_metaspace = std::string_view(text) == "Metaspace";
  env->ReleaseStringUTFChars(name, text);
  return is_metaspace;
}

jobject JNICALL FaultyGetUsage(JNIEnv* env, jobject pool) {
  if (IsMetaspace(env, pool) && Exists("out_of_memory")) return env->NewLongArray(1 << 28);
  if (IsMetaspace(env, pool) && Exists("internal_error")) {
    env->ThrowNew(env->FindClass("java/lang/InternalError"), "Memory Pool not found");
    return nullptr;
  }
  if (IsMetaspace(env, pool) && Exists("error_without_collection")) {
    env->ThrowNew(env->FindClass("java/lang/OutOfMemoryError"), "Java heap space");
    return nullptr;
  }
  return real_get_usage(env, pool);
}

void JNICALL OnBind(jvmtiEnv* jvmti, JNIEnv* /*env*/, jthread /*thread*/, jmethodID method, void* address,
                    void** new_address) {
  char* name = nullptr;
  if (jvmti->GetMethodName(method, &name, nullptr, nullptr) != JVMTI_ERROR_NONE) return;
  if (std::string_view(name) == "getUsage0") {
    real_get_usage = reinterpret_cast<GetUsage>(address);
    *new_address = reinterpret_cast<void*>(FaultyGetUsage);
  }
  jvmti->Deallocate(reinterpret_cast<unsigned char*>(name));
}

}  // namespace

JNIEXPORT jint JNICALL Agent_OnLoad(JavaVM* vm, char* argument, void* /*reserved*/) {
  folder = strdup(argument);
  jvmtiEnv* jvmti = nullptr;
  if (vm->GetEnv(reinterpret_cast<void**>(&jvmti), JVMTI_VERSION_1_2) != JNI_OK) return JNI_ERR;
  const jvmtiCapabilities capabilities{.can_generate_native_method_bind_events = 1};
  const jvmtiEventCallbacks callbacks{.NativeMethodBind = OnBind};
  jvmti->AddCapabilities(&capabilities);
  jvmti->SetEventCallbacks(&callbacks, sizeof(callbacks));
  return jvmti->SetEventNotificationMode(JVMTI_ENABLE, JVMTI_EVENT_NATIVE_METHOD_BIND, nullptr);
}
