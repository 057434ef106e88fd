#include <filesystem>
#include <iostream>
#include <iterator>
#include <system_error>

#include "exporter/cli/agent_finder.h"
#include "exporter/cli/commands.h"
#include "exporter/format/events_json.h"
#include "exporter/format/report.h"
#include "exporter/http/fetch.h"
#include "exporter/state/state_dir.h"
#include "hooks/process/fields.h"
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

std::string EventsOf(const std::string& source) {
  if (source.empty()) throw std::runtime_error("the URL, pid or folder is empty");
  if (source == "-") return {std::istreambuf_iterator<char>(std::cin), {}};
  if (IsPid(source)) return ReachAgentIn(std::stoi(source)).events;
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
