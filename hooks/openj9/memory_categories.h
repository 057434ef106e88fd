#pragma once

#include <jvmti.h>

#include <memory>

#include "metrics/model/source.h"

namespace jvm_exporter {

/// OpenJ9's account of its native memory, as in the NATIVEMEMINFO section of a javacore. For the sampler thread.
/// Null if the JVM has no such extension.
std::unique_ptr<Source> ReadMemoryCategories(jvmtiEnv* jvmti);

}  // namespace jvm_exporter
