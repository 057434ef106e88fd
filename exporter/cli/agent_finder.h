#pragma once

#include <sys/types.h>

#include <string>

namespace jvm_exporter {

struct FoundAgent {
  std::string url;
  /// What it answered at /events.
  std::string events;
};

/// The agent in that process. This process joins its network if need be. Throws with one line for the
/// user.
FoundAgent ReachAgentIn(pid_t pid);

}  // namespace jvm_exporter
