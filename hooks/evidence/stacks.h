#pragma once

// Names from JVMTI. None of it allocates Java heap or runs Java code, so it works on a thread that has run out.

#include <cstddef>
#include <map>
#include <memory>
#include <string>
#include <utility>
#include <vector>

#include "hooks/jvm/jni.h"
#include "metrics/incidents/suspect.h"

namespace jvm_exporter {

inline constexpr jint kDeepestStack = 32;

using SharedStack = std::vector<std::shared_ptr<const Frame>>;

/// Walks stacks, and names each frame at once, while it still keeps its class loaded. For one thread at a time.
class StackWalker {
 public:
  explicit StackWalker(jvmtiEnv* jvmti) : jvmti_(jvmti) {}

  /// Of the calling thread if `thread` is null. Empty if it has ended.
  SharedStack Walk(JNIEnv* env, jthread thread = nullptr);

  void Forget() { known_.clear(); }

 private:
  [[nodiscard]] Frame Name(JNIEnv* env, const jvmtiFrameInfo& frame) const;

  jvmtiEnv* jvmti_;
  /// HotSpot never gives a method's id to another.
  std::map<std::pair<jmethodID, jlocation>, std::shared_ptr<const Frame>> known_;
};

Stack CopyOf(const SharedStack& stack);
Stack StackOf(jvmtiEnv* jvmti, JNIEnv* env, jthread thread = nullptr);

std::string SignatureOf(jvmtiEnv* jvmti, jclass type);
/// As in "java.lang.String".
std::string ClassNameOf(jvmtiEnv* jvmti, JNIEnv* env, jobject object);
/// The leading word of the calling thread's name.
std::string OwnThreadWord(jvmtiEnv* jvmti);

}  // namespace jvm_exporter
