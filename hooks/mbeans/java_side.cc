#include "hooks/mbeans/java_side.h"

#include <array>
#include <atomic>
#include <string_view>

namespace jvm_exporter {
namespace {

using namespace std::string_view_literals;

struct ClassFile {
  const char* name;
  std::string_view bytes;
};

constexpr auto kClassFiles = std::to_array<ClassFile>({
#include <mbean_classes.inc>
});

constexpr const char* kReader = "jvmexporter/mbeans/Reader";

// The natives of java/Internals.java. Each leaves any exception to its caller.

jobject JNICALL InterceptorOf(JNIEnv* env, jclass /*internals*/, jobject server) {
  jfieldID field = env->GetFieldID(env->GetObjectClass(server), "mbsInterceptor", "Ljavax/management/MBeanServer;");
  return field != nullptr ? env->GetObjectField(server, field) : nullptr;
}

jobject JNICALL BeanOf(JNIEnv* env, jclass /*internals*/, jobject interceptor, jobject name) {
  jmethodID method = env->GetMethodID(env->GetObjectClass(interceptor), "getMBean",
                                      "(Ljavax/management/ObjectName;)Ljavax/management/DynamicMBean;");
  if (method == nullptr) return nullptr;
  jobject bean = env->CallObjectMethod(interceptor, method, name);
  // Java gets the exception in any case, but JDK 8's -Xcheck:jni remembers past the return that nobody looked.
  return env->ExceptionCheck() == JNI_TRUE ? nullptr : bean;
}

jobject JNICALL Wrap(JNIEnv* env, jclass /*internals*/, jobject bean, jclass type) {
  jclass support = env->FindClass("com/sun/jmx/mbeanserver/MXBeanSupport");
  if (support == nullptr) return nullptr;
  jmethodID constructor = env->GetMethodID(support, "<init>", "(Ljava/lang/Object;Ljava/lang/Class;)V");
  return constructor != nullptr ? env->NewObject(support, constructor, bean, type) : nullptr;
}

JNINativeMethod Native(const char* name, const char* signature, auto* function) {
  return {const_cast<char*>(name), const_cast<char*>(signature), reinterpret_cast<void*>(function)};
}

/// Only the newest thread comes here, and a call that ran out of memory is carried on by the next.
void DefineClasses(Jni& jni) {
  static constinit std::atomic<std::size_t> done = 0;
  JNIEnv* env = jni.env();
  for (; done < kClassFiles.size(); ++done) {
    const auto& [name, bytes] = kClassFiles.at(done);
    jni.Checked<jclass>([&] {
      return env->DefineClass(name, nullptr, reinterpret_cast<const jbyte*>(bytes.data()),
                              static_cast<jsize>(bytes.size()));
    });
  }
  if (done > kClassFiles.size()) return;
  const std::array natives = {
      Native("interceptorOf", "(Ljavax/management/MBeanServer;)Ljava/lang/Object;", InterceptorOf),
      Native("beanOf", "(Ljava/lang/Object;Ljavax/management/ObjectName;)Ljavax/management/DynamicMBean;", BeanOf),
      Native("wrap", "(Ljava/lang/Object;Ljava/lang/Class;)Ljavax/management/DynamicMBean;", Wrap)};
  jclass internals = jni.Class("jvmexporter/mbeans/Internals");
  jni.Checked<void>([&] { env->RegisterNatives(internals, natives.data(), natives.size()); });
  ++done;
}

}  // namespace

JavaReader::JavaReader(Jni& jni, void* signals) : jni_(jni) {
  const LocalFrame frame(jni);
  DefineClasses(jni);
  JNIEnv* env = jni.env();
  auto* buffer = jni.Checked<jobject>([&] { return env->NewDirectByteBuffer(signals, 2 * sizeof(std::int32_t)); });
  jclass type = jni.Class(kReader);
  jmethodID constructor = jni.Method(type, "<init>", "(Ljava/nio/ByteBuffer;)V");
  reader_ = jni.Keep(jni.Checked<jobject>([&] { return env->NewObject(type, constructor, buffer); }));
}

void JavaReader::Close() { jni_.CallStatic<void>(kReader, "close", "()V"); }

bool JavaReader::Discover(const std::string& queries, bool goes_on, std::u16string& out) {
  const LocalFrame frame(jni_);
  const bool is_all = jni_.Call<jboolean>(reader_.get(), "discover", "(Ljava/lang/String;Z)Z", jni_.String(queries),
                                          static_cast<jboolean>(goes_on)) != JNI_FALSE;
  CopyOut(out);
  return is_all;
}

void JavaReader::Visit(std::span<const std::int32_t> plan, std::u16string& out) {
  const LocalFrame frame(jni_);
  const auto size = static_cast<jint>(plan.size());
  jni_.Call<void>(reader_.get(), "reservePlan", "(I)V", size);
  auto* array = static_cast<jintArray>(Field(reader_.get(), "plan", "[I"));
  jni_.Checked<void>([&] { jni_.env()->SetIntArrayRegion(array, 0, size, plan.data()); });
  jni_.Call<void>(reader_.get(), "visit", "(I)V", size);
  CopyOut(out);
}

jobject JavaReader::Field(jobject object, const char* name, const char* signature) {
  JNIEnv* env = jni_.env();
  auto* field = jni_.Checked<jfieldID>([&] { return env->GetFieldID(env->GetObjectClass(object), name, signature); });
  return env->GetObjectField(object, field);
}

void JavaReader::CopyOut(std::u16string& out) {
  JNIEnv* env = jni_.env();
  jobject written = Field(reader_.get(), "out", "Ljvmexporter/mbeans/Out;");
  const jint size = jni_.Call<jint>(written, "size", "()I");
  auto* chars = static_cast<jcharArray>(Field(written, "chars", "[C"));
  out.resize(size);
  jni_.Checked<void>([&] { env->GetCharArrayRegion(chars, 0, size, reinterpret_cast<jchar*>(out.data())); });
}

}  // namespace jvm_exporter
