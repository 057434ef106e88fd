#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "exporter/config/listen_address.h"
#include "exporter/config/store_defaults.h"

namespace jvm_exporter {

/// What follows the `=` of -agentpath: `[host:]port[:config.yaml]`, `config.yaml` or nothing.
struct AgentArgument {
  std::optional<ListenAddress> listen;
  /// Empty if there is none.
  std::string file;
  /// Whether it follows -javaagent, where an empty file means what it means to jmx_exporter.
  bool through_jar = false;
  /// From the rest of the JVM's command line.
  StoreDefaults store_defaults{};
  /// Likewise, the application's name; never empty once the entry point has set it.
  std::string app{};

  bool operator==(const AgentArgument&) const = default;
};

/// Throws ConfigError.
AgentArgument ParseAgentArgument(std::string_view argument);
/// The same for -javaagent, where an argument that jmx_exporter accepts means what it means there.
AgentArgument ParseJarArgument(std::string_view argument);

/// Throws ConfigError if what has been taken for the name of a file is more likely a mistyped address.
void RefuseMistypedAddress(const AgentArgument& argument);

}  // namespace jvm_exporter
