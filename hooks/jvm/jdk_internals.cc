#include "hooks/jvm/jdk_internals.h"

#include "hooks/jvm/jvmti_calls.h"

namespace jvm_exporter {

GlobalRef LoadUninitialised(Jni& jni, const char* name) {
  const LocalFrame frame(jni);
  auto* text = jni.Checked<jstring>([&] { return jni.env()->NewStringUTF(name); });
  jclass types = jni.Class("java/lang/Class");
  auto* for_name = jni.Checked<jmethodID>([&] {
    return jni.env()->GetStaticMethodID(types, "forName",
                                        "(Ljava/lang/String;ZLjava/lang/ClassLoader;)Ljava/lang/Class;");
  });
  jobject type = jni.env()->CallStaticObjectMethod(types, for_name, text, JNI_FALSE, jobject{});
  return jni.Clears("java.lang.ClassNotFoundException") ? nullptr : jni.Keep(type);
}

bool IsInitialised(const Jni& jni, jobject type) {
  jint status = 0;
  CheckJvmti(jni.jvmti()->GetClassStatus(static_cast<jclass>(type), &status), "GetClassStatus");
  return (status & JVMTI_CLASS_STATUS_INITIALIZED) != 0;
}

jfieldID FindField(const Jni& jni, jclass type, const char* name, const char* signature) {
  jfieldID found = jni.env()->GetFieldID(type, name, signature);
  return jni.Clears("java.lang.NoSuchFieldError") ? nullptr : found;
}

jfieldID FindStaticField(const Jni& jni, jclass type, const char* name, const char* signature) {
  jfieldID found = jni.env()->GetStaticFieldID(type, name, signature);
  return jni.Clears("java.lang.NoSuchFieldError") ? nullptr : found;
}

jmethodID FindMethod(const Jni& jni, jclass type, const char* name, const char* signature) {
  jmethodID found = jni.env()->GetMethodID(type, name, signature);
  return jni.Clears("java.lang.NoSuchMethodError") ? nullptr : found;
}

const char* VmClassName(Jni& jni) {
  return LoadUninitialised(jni, "jdk.internal.misc.VM") ? "jdk/internal/misc/VM" : "sun/misc/VM";
}

}  // namespace jvm_exporter
