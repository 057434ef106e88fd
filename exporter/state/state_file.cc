#include "exporter/state/state_file.h"

#include <map>
#include <stdexcept>
#include <vector>

#include "exporter/format/events_json.h"
#include "exporter/format/json_fields.h"
#include "hooks/process/fields.h"
#include "hooks/process/procfs.h"

namespace jvm_exporter {
namespace {

constexpr const char* kVersionKey = "jvm_exporter_state";
constexpr int kVersion = 1;

}  // namespace

std::string StateHead(Run run) {
  Json json{{kVersionKey, kVersion}};
  Run::Describe(run, SetterOf(json));
  // Only paths can be that long.
  if (OneLine(json).size() >= kStateHeadSize) json["crash_logs"] = Json::array();
  std::string head = OneLine(json);
  head.resize(kStateHeadSize - 1, ' ');
  return head + '\n';
}

std::string StateBody(std::span<const Event> incidents, const Casebook& casebook) {
  std::map<std::string_view, int> newer;
  std::multimap<int, const Event*> by_age;
  for (auto incident = incidents.rbegin(); incident != incidents.rend(); ++incident)
    by_age.emplace(newer[incident->type()]++, &*incident);
  std::map<std::uint64_t, std::string> lines;
  std::size_t size = kStateHeadSize;
  for (const auto& [age, incident] : by_age) {
    std::string line = EventJson(*incident, &casebook) + '\n';
    size += line.size();
    if (size > kLargestStateFile) break;
    lines[incident->sequence] = std::move(line);
  }
  std::string body;
  for (const auto& [sequence, line] : lines) body += line;
  return body;
}

std::optional<PastRun> ReadStateFile(const std::filesystem::path& path) {
  if (!std::filesystem::exists(path)) return std::nullopt;
  const auto fail = [&](const std::string& problem) { throw std::runtime_error(path.string() + problem); };
  if (!std::filesystem::is_regular_file(path)) fail(" is not a file");
  const std::string text = RequireKernelFile(path, kLargestStateFile);
  const std::vector<std::string_view> lines = Lines(text);
  PastRun past;
  try {
    const Json head = ParseShallow(lines.empty() ? "" : lines[0]);
    if (head.at(kVersionKey) != kVersion) fail(" is of a later version of jvm_exporter");
    Run::Describe(past.run, [&](const char* name, auto& value) { Get(head, name, value); });
  } catch (const Json::exception&) {
    fail(" is damaged");
  }
  for (const std::string_view line : std::span(lines).subspan(1)) {
    const Json incident = ParseShallow(line);
    if (incident.contains("type") && incident.contains("time")) past.incidents.push_back(OneLine(incident));
  }
  return past;
}

}  // namespace jvm_exporter
