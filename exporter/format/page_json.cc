#include "exporter/format/page_json.h"

#include <cmath>

#include "exporter/format/json_fields.h"

namespace jvm_exporter {
namespace {

Json JsonOf(const Costliest& costliest) {
  Json list = Json::array();
  for (const auto& [name, time] : costliest.all()) list.push_back({{"name", name}, {"seconds", Seconds(time)}});
  return list;
}

}  // namespace

void HistoryJson::Add(LabelSpan labels, std::span<const Moment> moments) {
  Json jvm{{"labels", Json::object()}};
  for (const auto& [name, value] : labels) jvm["labels"][name] = value;
  for (const Moment& moment : moments) {
    Json& entry = jvm["moments"].emplace_back();
    Set(entry, "time", moment.time);
    moment.Describe([&entry](const char* name, double value) {
      if (!std::isnan(value)) entry[name] = value;
    });
  }
  out_.append(out_.ends_with('[') ? "\n" : ",\n").append(OneLine(jvm));
}

std::string CostsJson(const Costs& costs) {
  return OneLine({{"beans", JsonOf(costs.beans)}, {"rules", JsonOf(costs.rules)}}) + "\n";
}

}  // namespace jvm_exporter
