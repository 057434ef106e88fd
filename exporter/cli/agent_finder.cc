#include "exporter/cli/agent_finder.h"

#include <fcntl.h>
#include <sched.h>

#include <algorithm>
#include <cerrno>
#include <filesystem>
#include <system_error>

#include "exporter/format/json_fields.h"
#include "exporter/http/fetch.h"
#include "hooks/host/beacon.h"
#include "hooks/process/procfs.h"
#include "hooks/source/descriptor.h"

namespace jvm_exporter {
namespace {

/// Its loopback address may be that of a container.
void JoinNetworkOf(pid_t pid) {
  const std::string theirs = ProcessPath{.pid = pid} / "ns/net";
  if (std::filesystem::read_symlink(theirs) == std::filesystem::read_symlink(ProcessPath{} / "ns/net")) return;
  const Descriptor network(open(theirs.c_str(), O_RDONLY | O_CLOEXEC));
  if (network && setns(network.get(), CLONE_NEWNET) == 0) return;
  throw std::system_error(errno, std::generic_category(), "cannot join the network of that process; give its URL");
}

}  // namespace

bool IsPid(std::string_view text) {
  constexpr std::size_t kLongestPid = 9;
  return !text.empty() && text.size() <= kLongestPid &&
         std::ranges::all_of(text, [](char c) { return c >= '0' && c <= '9'; });
}

std::string UrlOfAgentIn(pid_t pid) {
  const std::string process = "process " + std::to_string(pid);
  if (!std::filesystem::exists(ProcessPath{.pid = pid} / "maps")) {
    throw std::runtime_error("there is no " + process + "; for a JVM that has ended, give its state_dir");
  }
  const std::optional<Beacon> beacon = FindBeacon(pid);
  if (!beacon)
    throw std::runtime_error(process + " has no agent that is serving; `jvm_exporter dump` reads a JVM without one");
  JoinNetworkOf(pid);
  const Json document = ParseShallow(FetchEvents(beacon->url));
  if (!document.contains("jvm") || document["jvm"].value("pid", 0) != beacon->pid) {
    throw std::runtime_error("another process than " + std::to_string(pid) + " answers at " + beacon->url);
  }
  return beacon->url;
}

}  // namespace jvm_exporter
