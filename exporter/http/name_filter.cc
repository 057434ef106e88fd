#include "exporter/http/name_filter.h"

#include <civetweb.h>

#include <string>
#include <vector>

#include "exporter/http/tokens.h"

namespace jvm_exporter {
namespace {

std::string Decoded(std::string_view encoded) {
  std::string text(encoded.size() + 1, '\0');
  const int size = static_cast<int>(encoded.size());
  text.resize(static_cast<std::size_t>(mg_url_decode(encoded.data(), size, text.data(), size + 1, 1)));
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

Snapshot FilterByName(Snapshot all, std::string_view query) {
  std::vector<std::string> names;
  while (!query.empty()) {
    std::string_view parameter = TakeToken(query, '&');
    if (Decoded(TakeToken(parameter, '=')) == "name[]" && !parameter.empty()) names.push_back(Decoded(parameter));
  }
  if (names.empty()) return all;

  Snapshot kept;
  for (const Snapshot::Entry& entry : all.entries()) {
    const auto names_it = [&entry](const std::string& name) { return AnswersTo(*entry.family, name); };
    if (std::ranges::any_of(names, names_it)) kept.Append(*entry.family, entry.series);
  }
  return kept;
}

}  // namespace jvm_exporter
