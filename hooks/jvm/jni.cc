#include "hooks/jvm/jni.h"

#include <utf8.h>

#include <algorithm>
#include <iterator>
#include <vector>

#include "hooks/jvm/jvmti_calls.h"
#include "metrics/model/text.h"

namespace jvm_exporter {

void Jni::Check() const {
  if (env_->ExceptionCheck() == JNI_FALSE) return;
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
  throw JavaError(name.substr(1, name.size() - 2));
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
  std::vector<jchar> units(static_cast<std::size_t>(env_->GetStringLength(string)));
  Checked<void>([&] { env_->GetStringRegion(string, 0, static_cast<jsize>(units.size()), units.data()); });
  // A Java string may hold half of a surrogate pair, which has no encoding.
  const auto is_half = [&](std::size_t i, int first) { return i < units.size() && (units[i] & 0xfc00) == first; };
  for (std::size_t i = 0; i < units.size(); ++i) {
    if (is_half(i, 0xd800) && is_half(i + 1, 0xdc00)) {
      ++i;
    } else if (is_half(i, 0xd800) || is_half(i, 0xdc00)) {
      units[i] = 0xfffd;
    }
  }
  std::string text;
  utf8::utf16to8(units.begin(), units.end(), std::back_inserter(text));
  return ValidText(text);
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
