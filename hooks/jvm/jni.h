#pragma once

#include <jni.h>
#include <jvmti.h>

#include <functional>
#include <map>
#include <memory>
#include <stdexcept>
#include <string>
#include <string_view>
#include <type_traits>
#include <utility>

namespace jvm_exporter {

/// A Java exception, already cleared. what() is the name of its class.
class JavaError : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

struct GlobalRefDeleter {
  JNIEnv* env = nullptr;
  void operator()(jobject object) const { env->DeleteGlobalRef(object); }
};
using GlobalRef = std::unique_ptr<std::remove_pointer_t<jobject>, GlobalRefDeleter>;

/// One thread's way into the JVM. Every Java exception becomes a JavaError. Not for any other thread, and any call may
/// block for as long as the JVM is stopped.
class Jni {
 public:
  Jni(JNIEnv* env, jvmtiEnv* jvmti) : env_(env), jvmti_(jvmti) {}

  [[nodiscard]] JNIEnv* env() const { return env_; }
  [[nodiscard]] jvmtiEnv* jvmti() const { return jvmti_; }

  /// Throws a pending Java exception as a JavaError. Call it after using env() directly.
  void Check() const { Clears(""); }
  /// The same, but one of the class `expected` is only cleared, and then it returns true. So a start that goes well
  /// throws nothing, which keeps the unwinder's tables out of memory.
  bool Clears(std::string_view expected) const;

  /// Whether any call has ended in an OutOfMemoryError since this was last asked.
  bool TakeOutOfMemory() { return std::exchange(ran_out_, false); }

  /// Loads and **initialises** a class, as in "java/lang/Runtime". The reference lasts as long as this object.
  jclass Class(const char* name);

  [[nodiscard]] jmethodID Method(jclass type, const char* name, const char* signature) const;

  /// Calls an instance method. R is void, jboolean, jint, jlong, jdouble or a kind of jobject.
  template <typename R, typename... Args>
  R Call(jobject object, jmethodID method, Args... args) const {
    if (object == nullptr) throw JavaError("java.lang.NullPointerException");
    return Checked<R>([&] { return (env_->*Calls<R>().on_object)(object, method, args...); });
  }

  /// The same, looking the method up first; that takes about a microsecond.
  template <typename R, typename... Args>
  R Call(jobject object, const char* name, const char* signature, Args... args) const {
    return Call<R>(object, MethodOf(object, name, signature), args...);
  }

  template <typename R, typename... Args>
  R CallStatic(const char* class_name, const char* name, const char* signature, Args... args) {
    jclass type = Class(class_name);
    jmethodID method = Checked<jmethodID>([&] { return env_->GetStaticMethodID(type, name, signature); });
    return Checked<R>([&] { return (env_->*Calls<R>().on_class)(type, method, args...); });
  }

  /// Runs one call on env(), and then Check().
  template <typename R, typename Function>
  R Checked(Function call) const {
    if constexpr (std::is_void_v<R>) {
      call();
      Check();
    } else {
      const auto result = call();
      Check();
      return static_cast<R>(result);
    }
  }

  /// Makes a reference outlast its local frame.
  [[nodiscard]] GlobalRef Keep(jobject object) const { return {env_->NewGlobalRef(object), {env_}}; }

  /// A Java string as valid UTF-8, which JNI's own is not; empty for null.
  [[nodiscard]] std::string Text(jstring string) const;

  /// `text` is valid UTF-8. Allocates.
  [[nodiscard]] jstring String(std::string_view text) const;

  /// A system property; empty if it is not set. Allocates.
  std::string Property(const char* name);

 private:
  template <typename R>
  struct CallPair {
    R (JNIEnv::*on_object)(jobject, jmethodID, ...);
    R (JNIEnv::*on_class)(jclass, jmethodID, ...);
  };

  template <typename R>
  static constexpr auto Calls() {
    if constexpr (std::is_void_v<R>) {
      return CallPair<R>{&JNIEnv::CallVoidMethod, &JNIEnv::CallStaticVoidMethod};
    } else if constexpr (std::is_same_v<R, jboolean>) {
      return CallPair<R>{&JNIEnv::CallBooleanMethod, &JNIEnv::CallStaticBooleanMethod};
    } else if constexpr (std::is_same_v<R, jint>) {
      return CallPair<R>{&JNIEnv::CallIntMethod, &JNIEnv::CallStaticIntMethod};
    } else if constexpr (std::is_same_v<R, jlong>) {
      return CallPair<R>{&JNIEnv::CallLongMethod, &JNIEnv::CallStaticLongMethod};
    } else if constexpr (std::is_same_v<R, jdouble>) {
      return CallPair<R>{&JNIEnv::CallDoubleMethod, &JNIEnv::CallStaticDoubleMethod};
    } else {
      return CallPair<jobject>{&JNIEnv::CallObjectMethod, &JNIEnv::CallStaticObjectMethod};
    }
  }

  [[nodiscard]] jmethodID MethodOf(jobject object, const char* name, const char* signature) const;

  JNIEnv* env_;
  jvmtiEnv* jvmti_;
  std::map<std::string, GlobalRef, std::less<>> classes_;
  mutable bool ran_out_ = false;
};

/// Frees the local references made during its life. `capacity` is how many there may be; -Xcheck:jni warns of more.
class LocalFrame {
 public:
  explicit LocalFrame(const Jni& jni, jint capacity = 64);
  ~LocalFrame() { env_->PopLocalFrame(nullptr); }
  LocalFrame(const LocalFrame&) = delete;
  LocalFrame& operator=(const LocalFrame&) = delete;

 private:
  JNIEnv* env_;
};

}  // namespace jvm_exporter
