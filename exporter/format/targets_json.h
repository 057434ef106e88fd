#pragma once

#include <span>
#include <string>

#include "metrics/jvm/subject.h"

namespace jvm_exporter {

/// In the format of Prometheus's HTTP service discovery. `own_host` is how the asker calls this machine. An agent that
/// listens on loopback is left out unless the asker `is_local`: from elsewhere that address is another JVM's.
std::string TargetsJson(std::span<const AgentTarget> agents, const std::string& own_host, bool is_local);

}  // namespace jvm_exporter
