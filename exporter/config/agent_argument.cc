#include "exporter/config/agent_argument.h"

#include <algorithm>
#include <filesystem>

#include "exporter/config/setting.h"
#include "exporter/config/values.h"

namespace jvm_exporter {
namespace {

constexpr std::size_t kNone = std::string_view::npos;

/// The length of the address that `argument` starts with; 0 if it is only a file.
std::size_t AddressLength(std::string_view argument) {
  const std::string whole(argument);
  const bool is_ipv6 = whole.starts_with('[');
  const std::size_t colon = whole.find(':', is_ipv6 ? whole.find(']') : 0);
  const std::string first = whole.substr(0, colon);
  const std::string second = colon != kNone ? whole.substr(colon + 1, whole.find(':', colon + 1) - colon - 1) : "";
  // A host may be called 10-20.
  if (IsPortOrRange(first) && (first.find('-') == kNone || !IsPortOrRange(second))) return first.size();
  const bool has_host = is_ipv6 || (IsPortOrRange(second) && first.find('/') == kNone);
  return has_host ? std::min(first.size() + 1 + second.size(), whole.size()) : 0;
}

/// Rewrites the hosts that only Java reads so: a name or IPv4 address in brackets, and 0 for 0.0.0.0.
std::string WithPlainHost(std::string_view argument) {
  const std::size_t close = argument.find("]:");
  if (argument.starts_with('[') && close != kNone && argument.find(':') > close) {
    return std::string(argument.substr(1, close - 1)).append(argument.substr(close + 1));
  }
  const std::size_t port_end = argument.find_first_not_of("0123456789", 2);
  const bool is_zero = argument.starts_with("0:") && port_end > 2 && port_end != kNone && argument[port_end] == ':';
  return (is_zero ? "0.0.0." : "") + std::string(argument);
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

AgentArgument ParseJarArgument(std::string_view argument) {
  AgentArgument parsed = ParseAgentArgument(WithPlainHost(Trimmed(argument)));
  // To Java that includes IPv6.
  if (parsed.listen && parsed.listen->host == "0.0.0.0") parsed.listen->host.clear();
  parsed.through_jar = true;
  return parsed;
}

void RefuseMistypedAddress(const AgentArgument& argument) {
  const std::string& file = argument.file;
  if (std::error_code unused;
      !argument.listen && !file.empty() && file.find('/') == kNone && !std::filesystem::exists(file, unused)) {
    throw ConfigError("agent argument: " + Quoted(file) +
                      " is not an address, and there is no such file: write [host:]port[:config.yaml], with IPv6 in "
                      "brackets, or config.yaml alone");
  }
}

}  // namespace jvm_exporter
