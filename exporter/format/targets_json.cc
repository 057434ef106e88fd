#include "exporter/format/targets_json.h"

#include "exporter/config/listen_address.h"
#include "exporter/format/json_fields.h"

namespace jvm_exporter {

std::string TargetsJson(std::span<const AgentTarget> agents, const std::string& own_host, bool is_local) {
  Json groups = Json::array();
  for (const AgentTarget& agent : agents) {
    if (agent.is_local && !is_local) continue;
    Json& group = groups.emplace_back();
    group["targets"].push_back(ListenAddress{agent.host.empty() ? own_host : agent.host, agent.port}.ToString());
    group["labels"]["__scheme__"] = agent.has_tls ? "https" : "http";
    for (const auto& [name, value] : agent.labels) group["labels"][name] = value;
  }
  return OneLine(groups) + "\n";
}

}  // namespace jvm_exporter
