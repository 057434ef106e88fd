#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "exporter/config/config.h"

namespace jvm_exporter {

/// What follows the `=` of -agentpath: `[host:]port[:config.yaml]`, `config.yaml` or nothing.
struct AgentArgument {
  std::optional<ListenAddress> listen;
  /// Empty if there is none.
  std::string file;

  bool operator==(const AgentArgument&) const = default;
};

/// Throws ConfigError.
AgentArgument ParseAgentArgument(std::string_view argument);

/// The configuration that the argument gives: its file's, with its address in place of the file's. Throws an exception
/// whose what() is one line for the user.
Config LoadAgentConfig(std::string_view argument);

}  // namespace jvm_exporter
