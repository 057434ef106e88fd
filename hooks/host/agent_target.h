#pragma once

#include <optional>

#include "hooks/host/found_jvm.h"
#include "metrics/jvm/subject.h"

namespace jvm_exporter {

/// Nothing unless the JVM has an agent that listens where this machine can reach it. It reads the process's memory map.
std::optional<AgentTarget> FindAgentIn(const FoundJvm& jvm);

}  // namespace jvm_exporter
