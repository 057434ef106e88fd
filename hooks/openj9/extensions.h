#pragma once

#include <jvmti.h>

#include <optional>
#include <string_view>
#include <vector>

#include "hooks/source/source_options.h"

namespace jvm_exporter {

// The names in `collectors:` of the sources that stand in for core ones, and the extensions that each needs.
inline constexpr std::string_view kVerboseGcSource = "openj9_gc";
inline constexpr std::string_view kCompileHooksSource = "openj9_compilation";
inline constexpr std::string_view kRegisterVerboseGcSubscriber = "com.ibm.RegisterVerboseGCSubscriber";
inline constexpr std::string_view kCompilingStart = "com.ibm.CompilingStart";
inline constexpr std::string_view kCompilingEnd = "com.ibm.CompilingEnd";

/// The JVMTI extension function with this id; null if the JVM has none.
jvmtiExtensionFunction FindExtensionFunction(jvmtiEnv* jvmti, std::string_view id);

/// The index of the JVMTI extension event with this id, if the JVM has it.
std::optional<jint> FindExtensionEvent(jvmtiEnv* jvmti, std::string_view id);

/// Going by its extensions.
inline bool IsOpenJ9(jvmtiEnv* jvmti) { return FindExtensionFunction(jvmti, kRegisterVerboseGcSubscriber) != nullptr; }

/// The core sources that must stay off, because OpenJ9's own report the same numbers. Empty on any other JVM.
/// Call it in the live phase.
std::vector<std::string_view> SourcesReplacedByOpenJ9(jvmtiEnv* jvmti, const AllSourceSettings& settings);

}  // namespace jvm_exporter
