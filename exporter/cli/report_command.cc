#include <fcntl.h>
#include <sched.h>

#include <algorithm>
#include <cerrno>
#include <filesystem>
#include <iostream>
#include <iterator>
#include <system_error>

#include "exporter/cli/commands.h"
#include "exporter/format/events_json.h"
#include "exporter/format/json_fields.h"
#include "exporter/format/report.h"
#include "exporter/http/fetch.h"
#include "exporter/state/state_dir.h"
#include "hooks/host/beacon.h"
#include "hooks/process/procfs.h"
#include "hooks/source/warn.h"

namespace jvm_exporter {
namespace {

std::string FromStateDir(const std::string& folder) {
  const StateDir dir(folder);
  std::optional<PastRun> last, before;
  // One that is damaged does not hide the other.
  const bool read_last = WarnIfItThrows("", [&] { last = dir.Last(); });
  WarnIfItThrows("", [&] { before = dir.BeforeLast(last ? last->run.identity.started : WallTime::max()); });
  const bool is_running = last && dir.IsClaimed();
  if (!last) last.swap(before);
  if (!last)
    throw std::runtime_error(
        folder + (read_last ? " has no last words: is it a JVM's state_dir?" : " has no last words that can be read"));
  EventsJson json(std::chrono::system_clock::now());
  json.Add(last->incidents);
  json.SetRuns(last->run, is_running ? nullptr : &last->ending, before ? &*before : nullptr);
  return std::move(json).Finish();
}

/// Its loopback address may be that of a container.
void JoinNetworkOf(pid_t pid) {
  const std::string theirs = ProcessPath{.pid = pid} / "ns/net";
  if (std::filesystem::read_symlink(theirs) == std::filesystem::read_symlink(ProcessPath{} / "ns/net")) return;
  const Descriptor network(open(theirs.c_str(), O_RDONLY | O_CLOEXEC));
  if (network && setns(network.get(), CLONE_NEWNET) == 0) return;
  throw std::system_error(errno, std::generic_category(), "cannot join the network of that process; give its URL");
}

std::string FromProcess(pid_t pid) {
  const std::string process = "process " + std::to_string(pid);
  if (!std::filesystem::exists(ProcessPath{.pid = pid} / "maps")) {
    throw std::runtime_error("there is no " + process + "; for a JVM that has ended, give its state_dir");
  }
  const std::optional<Beacon> beacon = FindBeacon(pid);
  if (!beacon)
    throw std::runtime_error(process + " has no agent that is serving; `jvm_exporter dump` reads a JVM without one");
  JoinNetworkOf(pid);
  std::string events = FetchEvents(beacon->url);
  const Json document = ParseShallow(events);
  if (!document.contains("jvm") || document["jvm"].value("pid", 0) != beacon->pid) {
    throw std::runtime_error("another process than " + std::to_string(pid) + " answers at " + beacon->url);
  }
  return events;
}

std::string EventsOf(const std::string& source) {
  constexpr std::size_t kLongestPid = 9;
  if (source.empty()) throw std::runtime_error("the URL, pid or folder is empty");
  if (source == "-") return {std::istreambuf_iterator<char>(std::cin), {}};
  if (source.size() <= kLongestPid && std::ranges::all_of(source, [](char c) { return c >= '0' && c <= '9'; })) {
    return FromProcess(std::stoi(source));
  }
  std::error_code not_a_path;
  if (std::filesystem::is_directory(source, not_a_path)) return FromStateDir(source);
  if (source.find(':') == std::string::npos) throw std::runtime_error(source + " is no folder, pid or URL");
  return FetchEvents(source);
}

}  // namespace

int RunReport(const Arguments& arguments) {
  Print(Report(EventsOf(arguments.source)));
  return 0;
}

}  // namespace jvm_exporter
