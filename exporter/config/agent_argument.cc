#include "exporter/config/agent_argument.h"

#include <filesystem>

#include "exporter/config/setting.h"
#include "exporter/config/values.h"

namespace jvm_exporter {
namespace {

constexpr std::size_t kNone = std::string_view::npos;

/// The length of the address that `argument` starts with; 0 if it is only a file.
std::size_t AddressLength(std::string_view argument) {
  const auto field_end = [&](std::size_t start) { return std::min(argument.find(':', start), argument.size()); };
  const auto is_port = [&](std::size_t start) {
    return start < field_end(start) && argument.find_first_not_of("0123456789", start) >= field_end(start);
  };
  if (is_port(0)) return field_end(0);
  const bool is_ipv6 = argument.starts_with('[');
  const std::size_t port = field_end(is_ipv6 ? argument.find(']') : 0) + 1;
  return is_ipv6 || (is_port(port) && argument.find('/') > port) ? field_end(port) : 0;
}

}  // namespace

AgentArgument ParseAgentArgument(std::string_view argument) {
  argument = Trimmed(argument);
  const std::size_t length = AddressLength(argument);
  if (length == 0) return {.file = std::string(argument)};
  try {
    return {ParseListenAddress(argument.substr(0, length)),
            std::string(argument.substr(std::min(length + 1, argument.size())))};
  } catch (const std::invalid_argument& error) {
    throw ConfigError(std::string("agent argument: ") + error.what());
  }
}

void RefuseMistypedAddress(const AgentArgument& argument) {
  const auto& [listen, file] = argument;
  if (std::error_code unused;
      !listen && !file.empty() && file.find('/') == kNone && !std::filesystem::exists(file, unused)) {
    throw ConfigError("agent argument: " + Quoted(file) +
                      " is not an address, and there is no such file: write [host:]port[:config.yaml], with IPv6 in "
                      "brackets, or config.yaml alone");
  }
}

}  // namespace jvm_exporter
