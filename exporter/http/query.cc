#include "exporter/http/query.h"

#include <civetweb.h>

#include <algorithm>
#include <utility>

#include "exporter/http/tokens.h"

namespace jvm_exporter {
namespace {

std::string Decoded(std::string_view encoded) {
  std::string text(encoded);
  const int size = static_cast<int>(encoded.size());
  text.resize(static_cast<std::size_t>(mg_url_decode(text.c_str(), size, text.data(), size + 1, 1)));
  return text;
}

bool AnswersTo(const Family& family, std::string_view name) {
  if (name == family.name || name == family.stem()) return true;
  if (!name.starts_with(family.name)) return false;
  const std::string_view suffix = name.substr(family.name.size());
  if (suffix == "_bucket") return family.type == Type::kHistogram;
  return (suffix == "_count" || suffix == "_sum") && (family.type == Type::kHistogram || family.type == Type::kSummary);
}

}  // namespace

Query::Query(std::string_view encoded) {
  while (!encoded.empty()) {
    std::string_view value = TakeToken(encoded, '&');
    std::string key = Decoded(TakeToken(value, '='));
    if (value.empty()) continue;
    if (key == "name[]") {
      names_.push_back(Decoded(value));
    } else {
      labels_.push_back({std::move(key), Decoded(value)});
    }
  }
}

Snapshot Query::Filter(Snapshot all) const {
  if (names_.empty()) return all;
  Snapshot kept;
  for (const Snapshot::Entry& entry : all.entries()) {
    const auto names_it = [&entry](const std::string& name) { return AnswersTo(*entry.family, name); };
    if (std::ranges::any_of(names_, names_it)) kept.Append(*entry.family, entry.series);
  }
  return kept;
}

bool Query::Selects(std::span<const prometheus::ClientMetric::Label> labels) const {
  return labels.empty() || std::ranges::all_of(labels_, [labels](const prometheus::ClientMetric::Label& wanted) {
           return std::ranges::find(labels, wanted) != labels.end();
         });
}

}  // namespace jvm_exporter
