#include "hooks/evidence/fields.h"

#include <algorithm>
#include <functional>
#include <optional>
#include <span>
#include <string_view>
#include <utility>

#include "hooks/evidence/stacks.h"
#include "hooks/jvm/jvmti_calls.h"
#include "metrics/incidents/blame.h"

namespace jvm_exporter {
namespace {

constexpr jint kStatic = 0x8;
constexpr std::string_view kFieldsOfWork[] = {"target", "holder", "task", "firstTask", "callable", "fn"};
constexpr int kMostWrappers = 6;

using FieldTest = std::function<bool(jclass owner, jfieldID field, std::string_view name)>;

/// Whether `test` holds for an instance field of a reference type, inherited ones included. Nothing if JVMTI fails.
std::optional<bool> AnyReference(jvmtiEnv* jvmti, JNIEnv* env, jclass type, const FieldTest& test) {
  if (type == nullptr) return false;
  jint count = 0;
  jfieldID* fields = nullptr;
  if (jvmti->GetClassFields(type, &count, &fields) != JVMTI_ERROR_NONE) return std::nullopt;
  const JvmtiBuffer<jfieldID> owned(fields, {jvmti});
  for (jfieldID field : std::span(fields, static_cast<std::size_t>(count))) {
    jint modifiers = kStatic;
    jvmti->GetFieldModifiers(type, field, &modifiers);
    if ((modifiers & kStatic) != 0) continue;
    char *name = nullptr, *signature = nullptr;
    if (jvmti->GetFieldName(type, field, &name, &signature, nullptr) != JVMTI_ERROR_NONE) return std::nullopt;
    const JvmtiBuffer<char> owned_name(name, {jvmti}), owned_signature(signature, {jvmti});
    if ((*signature == 'L' || *signature == '[') && test(type, field, name)) return true;
  }
  jclass parent = env->GetSuperclass(type);
  const std::optional<bool> found = AnyReference(jvmti, env, parent, test);
  env->DeleteLocalRef(parent);
  return found;
}

jobject Unwrap(jvmtiEnv* jvmti, JNIEnv* env, jobject wrapper) {
  jobject inner = nullptr;
  jclass type = env->GetObjectClass(wrapper);
  AnyReference(jvmti, env, type, [&](jclass owner, jfieldID field, std::string_view name) {
    if (std::ranges::count(kFieldsOfWork, name) == 0 || !IsOfTheJdk(JavaName(SignatureOf(jvmti, owner)))) return false;
    inner = env->GetObjectField(wrapper, field);
    return inner != nullptr;
  });
  env->DeleteLocalRef(type);
  return inner;
}

}  // namespace

bool HasReferences(jvmtiEnv* jvmti, JNIEnv* env, jclass type) {
  return AnyReference(jvmti, env, type, [](jclass, jfieldID, std::string_view) { return true; }).value_or(true);
}

std::string WorkOf(jvmtiEnv* jvmti, JNIEnv* env, jthread thread) {
  std::string work = ClassNameOf(jvmti, env, thread);
  jobject inner = thread;
  for (int depth = 0; depth < kMostWrappers && (inner = Unwrap(jvmti, env, inner)) != nullptr; ++depth) {
    std::string name = ClassNameOf(jvmti, env, inner);
    if (!IsOfTheJdk(name)) return name;
    if (IsOfTheJdk(work) && !name.starts_with("java.lang.Thread$")) work = std::move(name);
  }
  return work;
}

}  // namespace jvm_exporter
