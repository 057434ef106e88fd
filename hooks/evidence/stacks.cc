#include "hooks/evidence/stacks.h"

#include <array>
#include <span>

#include "hooks/jvm/jvmti_calls.h"
#include "metrics/incidents/blame.h"
#include "metrics/model/text.h"

namespace jvm_exporter {
namespace {

constexpr std::size_t kMostKnownFrames = 8'192;
constexpr std::size_t kLongestMethod = 100;

int LineOf(jvmtiEnv* jvmti, const jvmtiFrameInfo& frame) {
  jint count = 0;
  jvmtiLineNumberEntry* lines = nullptr;
  if (jvmti->GetLineNumberTable(frame.method, &count, &lines) != JVMTI_ERROR_NONE) return 0;
  const JvmtiBuffer<jvmtiLineNumberEntry> owned(lines, {jvmti});
  jvmtiLineNumberEntry best{-1, 0};
  for (const jvmtiLineNumberEntry& line : std::span(lines, static_cast<std::size_t>(count))) {
    if (line.start_location <= frame.location && line.start_location > best.start_location) best = line;
  }
  return best.line_number;
}

}  // namespace

SharedStack StackWalker::Walk(JNIEnv* env, jthread thread) {
  std::array<jvmtiFrameInfo, kDeepestStack> frames{};
  jint count = 0;
  if (jvmti_->GetStackTrace(thread, 0, kDeepestStack, frames.data(), &count) != JVMTI_ERROR_NONE) return {};
  if (known_.size() >= kMostKnownFrames) Forget();
  SharedStack stack;
  stack.reserve(static_cast<std::size_t>(count));
  for (const jvmtiFrameInfo& frame : std::span(frames).first(static_cast<std::size_t>(count))) {
    std::shared_ptr<const Frame>& named = known_[{frame.method, frame.location}];
    if (!named) named = std::make_shared<const Frame>(Name(env, frame));
    stack.push_back(named);
  }
  return stack;
}

Frame StackWalker::Name(JNIEnv* env, const jvmtiFrameInfo& frame) const {
  // Another thread's frame may have returned by now. From here on this reference keeps the class loaded.
  jclass type = nullptr;
  if (jvmti_->GetMethodDeclaringClass(frame.method, &type) != JVMTI_ERROR_NONE || type == nullptr)
    return {"unknown", "unknown"};
  char* method = nullptr;
  jvmti_->GetMethodName(frame.method, &method, nullptr, nullptr);
  const JvmtiBuffer<char> owned(method, {jvmti_});
  Frame named{JavaName(SignatureOf(jvmti_, type)),
              ValidText(std::string_view(method != nullptr ? method : "unknown").substr(0, kLongestMethod)),
              LineOf(jvmti_, frame)};
  env->DeleteLocalRef(type);
  return named;
}

Stack CopyOf(const SharedStack& stack) {
  Stack copy;
  copy.reserve(stack.size());
  for (const auto& frame : stack) copy.push_back(*frame);
  return copy;
}

Stack StackOf(jvmtiEnv* jvmti, JNIEnv* env, jthread thread) { return CopyOf(StackWalker(jvmti).Walk(env, thread)); }

std::string SignatureOf(jvmtiEnv* jvmti, jclass type) {
  char* signature = nullptr;
  jvmti->GetClassSignature(type, &signature, nullptr);
  const JvmtiBuffer<char> owned(signature, {jvmti});
  return signature != nullptr ? signature : "unknown";
}

std::string ClassNameOf(jvmtiEnv* jvmti, JNIEnv* env, jobject object) {
  jclass type = env->GetObjectClass(object);
  const std::string signature = SignatureOf(jvmti, type);
  env->DeleteLocalRef(type);
  return JavaName(signature);
}

std::string OwnThreadWord(jvmtiEnv* jvmti) {
  jvmtiThreadInfo thread{};
  jvmti->GetThreadInfo(nullptr, &thread);
  const JvmtiBuffer<char> name(thread.name, {jvmti});
  return LeadingWord(name ? name.get() : "");
}

}  // namespace jvm_exporter
