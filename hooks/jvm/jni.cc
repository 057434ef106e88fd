#include "hooks/jvm/jni.h"

#include <utf8.h>

#include <algorithm>
#include <iterator>
#include <vector>

#include "hooks/jvm/jvmti_calls.h"
#include "metrics/model/text.h"

namespace jvm_exporter {

bool Jni::Clears(std::string_view expected) const {
  if (env_->ExceptionCheck() == JNI_FALSE) return false;
  jthrowable exception = env_->ExceptionOccurred();
  env_->ExceptionClear();
  // JVMTI names the class without allocating, which matters when the exception is an OutOfMemoryError.
  jclass type = env_->GetObjectClass(exception);
  char* signature = nullptr;
  jvmti_->GetClassSignature(type, &signature, nullptr);
  const JvmtiBuffer<char> owned(signature, {jvmti_});
  env_->DeleteLocalRef(type);
  env_->DeleteLocalRef(exception);
  std::string name = signature != nullptr ? signature : "Ljava/lang/Throwable;";
  if (name == "Ljava/lang/OutOfMemoryError;") ran_out_ = true;
  std::ranges::replace(name, '/', '.');
  name = name.substr(1, name.size() - 2);
  if (name != expected) throw JavaError(name);
  return true;
}

jclass Jni::Class(const char* name) {
  auto known = classes_.find(name);
  if (known == classes_.end()) {
    auto* type = Checked<jclass>([&] { return env_->FindClass(name); });
    known = classes_.emplace(name, Keep(type)).first;
    env_->DeleteLocalRef(type);
  }
  return static_cast<jclass>(known->second.get());
}

jmethodID Jni::Method(jclass type, const char* name, const char* signature) const {
  return Checked<jmethodID>([&] { return env_->GetMethodID(type, name, signature); });
}

jmethodID Jni::MethodOf(jobject object, const char* name, const char* signature) const {
  if (object == nullptr) throw JavaError("java.lang.NullPointerException");
  jclass type = env_->GetObjectClass(object);
  jmethodID method = Method(type, name, signature);
  env_->DeleteLocalRef(type);
  return method;
}

std::string Jni::Text(jstring string) const {
  if (string == nullptr) return "";
  std::u16string chars(static_cast<std::size_t>(env_->GetStringLength(string)), 0);
  auto* units = reinterpret_cast<jchar*>(chars.data());
  Checked<void>([&] { env_->GetStringRegion(string, 0, static_cast<jsize>(chars.size()), units); });
  return ValidText(chars);
}

jstring Jni::String(std::string_view text) const {
  std::vector<jchar> units;
  units.reserve(text.size() + 1);
  utf8::utf8to16(text.begin(), text.end(), std::back_inserter(units));
  return Checked<jstring>([&] { return env_->NewString(units.data(), static_cast<jsize>(units.size())); });
}

std::string Jni::Property(const char* name) {
  const LocalFrame frame(*this);
  auto* key = Checked<jstring>([&] { return env_->NewStringUTF(name); });
  return Text(CallStatic<jstring>("java/lang/System", "getProperty", "(Ljava/lang/String;)Ljava/lang/String;", key));
}

LocalFrame::LocalFrame(const Jni& jni, jint capacity) : env_(jni.env()) {
  if (env_->PushLocalFrame(capacity) == JNI_OK) return;
  jni.Check();
  throw JavaError("java.lang.OutOfMemoryError");
}

}  // namespace jvm_exporter
