#include "metrics/model/prepared.h"

namespace jvm_exporter {

void AppendLabel(std::string& labels, std::string_view name, std::string_view value) {
  labels.append(labels.empty() ? "" : ",").append(name).append("=\"");
  for (const char c : value) {
    if (c == '\\' || c == '"' || c == '\n') labels += '\\';
    labels += c == '\n' ? 'n' : c;
  }
  labels += '"';
}

std::vector<Label> ParseLabels(std::string_view labels) {
  std::vector<Label> parsed;
  for (std::size_t at = 0, equals = 0; (equals = labels.find("=\"", at)) != labels.npos; at += 2) {
    std::string& value = parsed.emplace_back(Label{std::string(labels.substr(at, equals - at)), ""}).value;
    for (at = equals + 2; labels.at(at) != '"'; ++at) {
      const bool is_escaped = labels[at] == '\\';
      if (is_escaped) ++at;
      value += is_escaped && labels.at(at) == 'n' ? '\n' : labels[at];
    }
  }
  return parsed;
}

}  // namespace jvm_exporter
