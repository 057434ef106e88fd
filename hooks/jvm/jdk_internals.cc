#include "hooks/jvm/jdk_internals.h"

#include <string_view>

#include "hooks/jvm/jvmti_calls.h"

namespace jvm_exporter {
namespace {

/// Null if `find` throws the Java exception `absence`. Any other, such as an OutOfMemoryError, goes on its way.
template <typename Find>
auto NullIf(std::string_view absence, Find find) -> decltype(find()) {
  try {
    return find();
  } catch (const JavaError& error) {
    if (error.what() != absence) throw;
    return nullptr;
  }
}

}  // namespace

GlobalRef LoadUninitialised(Jni& jni, const char* name) {
  const LocalFrame frame(jni);
  auto* text = jni.Checked<jstring>([&] { return jni.env()->NewStringUTF(name); });
  return NullIf("java.lang.ClassNotFoundException", [&] {
    return jni.Keep(jni.CallStatic<jobject>("java/lang/Class", "forName",
                                            "(Ljava/lang/String;ZLjava/lang/ClassLoader;)Ljava/lang/Class;", text,
                                            JNI_FALSE, jobject{}));
  });
}

bool IsInitialised(const Jni& jni, jobject type) {
  jint status = 0;
  CheckJvmti(jni.jvmti()->GetClassStatus(static_cast<jclass>(type), &status), "GetClassStatus");
  return (status & JVMTI_CLASS_STATUS_INITIALIZED) != 0;
}

jfieldID FindField(const Jni& jni, jclass type, const char* name, const char* signature) {
  return NullIf("java.lang.NoSuchFieldError",
                [&] { return jni.Checked<jfieldID>([&] { return jni.env()->GetFieldID(type, name, signature); }); });
}

jfieldID FindStaticField(const Jni& jni, jclass type, const char* name, const char* signature) {
  return NullIf("java.lang.NoSuchFieldError", [&] {
    return jni.Checked<jfieldID>([&] { return jni.env()->GetStaticFieldID(type, name, signature); });
  });
}

const char* VmClassName(Jni& jni) {
  return LoadUninitialised(jni, "jdk.internal.misc.VM") ? "jdk/internal/misc/VM" : "sun/misc/VM";
}

}  // namespace jvm_exporter
