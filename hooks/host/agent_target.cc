#include "hooks/host/agent_target.h"

#include <arpa/inet.h>

#include <algorithm>

#include "hooks/host/beacon.h"
#include "hooks/process/addresses.h"

namespace jvm_exporter {

std::optional<AgentTarget> FindAgentIn(const FoundJvm& jvm) {
  const std::optional<Beacon> beacon = FindBeacon(ReadKernelFile(jvm.process / "maps", kMaxMapsSize).value_or(""));
  if (!beacon) return std::nullopt;
  AgentTarget target{beacon->has_tls,
                     beacon->host,
                     beacon->port,
                     IsLoopback(beacon->host),
                     {{"app", jvm.app},
                      {"pid", std::to_string(jvm.process.pid.value_or(0))},
                      {"__meta_jvm_user", jvm.user},
                      {"__meta_jvm_container_id", jvm.container_id}}};
  const bool is_here = SharesOurNetwork(jvm.process);
  if (target.is_local) {
    // A name may begin as a loopback address does.
    in_addr unused{};
    const bool is_numeric = beacon->host == "::1" || inet_pton(AF_INET, beacon->host.c_str(), &unused) == 1;
    return is_here && is_numeric ? std::optional(target) : std::nullopt;
  }
  if (beacon->is_everywhere() && is_here) {
    target.host.clear();
    return target;
  }
  // Only an address of its own network, or a process could send Prometheus anywhere.
  const std::vector<std::string> addresses = AddressesOf(jvm.process);
  if (beacon->is_everywhere() && !addresses.empty()) target.host = addresses.front();
  return std::ranges::count(addresses, target.host) != 0 ? std::optional(target) : std::nullopt;
}

}  // namespace jvm_exporter
