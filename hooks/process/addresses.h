#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "hooks/process/procfs.h"

namespace jvm_exporter {

/// For an address in numbers.
constexpr bool IsLoopback(std::string_view host) {
  return host.starts_with("127.") || host.starts_with("::ffff:127.") || host == "::1";
}

/// Those of the interfaces of a process's network, in numbers: IPv4 first, and none of loopback or of one link only.
std::vector<std::string> AddressesOf(const ProcessPath& process);

/// The same from the text of its net/fib_trie and net/if_inet6.
std::vector<std::string> ParseAddresses(std::string_view fib_trie, std::string_view if_inet6);

/// Whether it is in this process's network, and not in a container's own.
bool SharesOurNetwork(const ProcessPath& process);

}  // namespace jvm_exporter
