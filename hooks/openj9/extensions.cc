#include "hooks/openj9/extensions.h"

#include <cstddef>
#include <span>

#include "hooks/jvm/jvmti_calls.h"

namespace jvm_exporter {
namespace {

/// Each string and array inside an extension's description is an allocation of its own.
template <typename Info>
void FreeParts(jvmtiEnv* jvmti, const Info& info) {
  const JvmtiDeleter release{jvmti};
  for (const auto& param : std::span(info.params, static_cast<std::size_t>(info.param_count))) release(param.name);
  release(info.params);
  release(info.id);
  release(info.short_description);
  if constexpr (requires { info.errors; }) release(info.errors);
}

template <typename Info, typename Field>
std::optional<Field> Find(jvmtiEnv* jvmti, jvmtiError (jvmtiEnv::*list)(jint*, Info**), std::string_view id,
                          Field Info::* field) {
  jint count = 0;
  Info* all = nullptr;
  if ((jvmti->*list)(&count, &all) != JVMTI_ERROR_NONE) return std::nullopt;
  const JvmtiBuffer<Info> owner(all, {jvmti});
  std::optional<Field> found;
  for (const Info& info : std::span(all, static_cast<std::size_t>(count))) {
    if (info.id == id) found = info.*field;
    FreeParts(jvmti, info);
  }
  return found;
}

}  // namespace

jvmtiExtensionFunction FindExtensionFunction(jvmtiEnv* jvmti, std::string_view id) {
  return Find(jvmti, &jvmtiEnv::GetExtensionFunctions, id, &jvmtiExtensionFunctionInfo::func).value_or(nullptr);
}

std::optional<jint> FindExtensionEvent(jvmtiEnv* jvmti, std::string_view id) {
  return Find(jvmti, &jvmtiEnv::GetExtensionEvents, id, &jvmtiExtensionEventInfo::extension_event_index);
}

std::vector<std::string_view> SourcesReplacedByOpenJ9(jvmtiEnv* jvmti, const AllSourceSettings& settings) {
  const auto enabled = [&](std::string_view source) {
    const auto found = settings.find(source);
    return found != settings.end() && found->second.enabled;
  };
  std::vector<std::string_view> replaced;
  if (enabled(kVerboseGcSource) && IsOpenJ9(jvmti)) replaced = {"gc_pauses", "gc_collections"};
  if (enabled(kCompileHooksSource) && FindExtensionEvent(jvmti, kCompilingStart) &&
      FindExtensionEvent(jvmti, kCompilingEnd)) {
    replaced.emplace_back("compilation");
  }
  return replaced;
}

}  // namespace jvm_exporter
