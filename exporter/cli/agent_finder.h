#pragma once

#include <sys/types.h>

#include <string>

namespace jvm_exporter {

/// Where the agent in that process answers. This process joins its network if need be. Throws with one line for the
/// user.
std::string UrlOfAgentIn(pid_t pid);

}  // namespace jvm_exporter
