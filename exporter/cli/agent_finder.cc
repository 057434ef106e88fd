#include "exporter/cli/agent_finder.h"

#include <fcntl.h>
#include <sched.h>

#include <cerrno>
#include <filesystem>
#include <system_error>
#include <utility>

#include "exporter/config/url.h"
#include "exporter/format/json_fields.h"
#include "exporter/http/fetch.h"
#include "hooks/host/beacon.h"
#include "hooks/process/addresses.h"
#include "hooks/source/descriptor.h"

namespace jvm_exporter {
namespace {

/// Its loopback address may be that of a container.
void JoinNetworkOf(pid_t pid) {
  const ProcessPath process{.pid = pid};
  if (SharesOurNetwork(process)) return;
  const Descriptor network(open((process / "ns/net").c_str(), O_RDONLY | O_CLOEXEC));
  if (network && setns(network.get(), CLONE_NEWNET) == 0) return;
  throw std::system_error(errno, std::generic_category(), "cannot join the network of that process; give its URL");
}

}  // namespace

FoundAgent ReachAgentIn(pid_t pid) {
  const std::string process = "process " + std::to_string(pid);
  if (!std::filesystem::exists(ProcessPath{.pid = pid} / "maps")) {
    throw std::runtime_error("there is no " + process + "; for a JVM that has ended, give its state_dir");
  }
  const std::optional<Beacon> beacon = FindBeacon(RequireKernelFile(ProcessPath{.pid = pid} / "maps"));
  if (!beacon)
    throw std::runtime_error(process + " has no agent that is serving; `jvm_exporter dump` reads a JVM without one");
  JoinNetworkOf(pid);
  std::string url =
      Url{beacon->has_tls, "", beacon->is_everywhere() ? "127.0.0.1" : beacon->host, beacon->port, ""}.ToString();
  std::string events = FetchEvents(url);
  const Json document = ParseShallow(events);
  if (!document.contains("jvm") || document["jvm"].value("pid", 0) != beacon->pid) {
    throw std::runtime_error("another process than " + std::to_string(pid) + " answers at " + url);
  }
  return {std::move(url), std::move(events)};
}

}  // namespace jvm_exporter
