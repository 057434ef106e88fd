#pragma once

#include <jvmti.h>

#include <memory>

#include "metrics/model/source.h"

namespace jvm_exporter {

/// Times each compilation from now on, through OpenJ9's start and end events. The source gives their sum, and makes no
/// call into the JVM. Null if the JVM has no such events.
std::unique_ptr<Source> HookCompilations(jvmtiEnv* jvmti);

}  // namespace jvm_exporter
