#include <algorithm>

#include "exporter/config/scalars.h"
#include "exporter/config/sections.h"
#include "metrics/catalog/catalog.h"

namespace jvm_exporter {
namespace {

constexpr std::size_t kMostLabels = 32, kLongestValue = 1024;

/// Empty if nothing of ours has it.
std::string UserOf(std::string_view label) {
  if (label == "le" || label == "quantile") return "histograms and summaries";
  if (label == "pid" || label == "file") return "host mode";
  for (const CatalogSection& section : kCatalog) {
    for (const Family* family : section.families) {
      if (std::ranges::count(family->labels, label) != 0) return std::string(family->name);
    }
  }
  return "";
}

void CheckLabel(const Setting& at) {
  if (!IsIdentifier(at.name()) || at.name().starts_with("__"))
    at.Fail("this is no label's name: use letters, digits and _, and start with neither a digit nor __");
  if (const std::string user = UserOf(at.name()); !user.empty())
    at.Fail("this clashes with a label of " + user + ": choose another name");
  if (at.kind() == YamlNode::Kind::kNull) at.Fail("the value is missing: write one, or remove the key");
  if (at.Verbatim().size() > kLongestValue) at.Fail("the value is longer than 1024 bytes: shorten it");
}

}  // namespace

Declared<std::map<std::string, std::string>> LabelKeys() {
  using T = std::map<std::string, std::string>;
  const auto finish = [](const Setting& at, T& labels) {
    if (labels.size() > kMostLabels) at.Fail("there are more than 32: remove some");
    // To Prometheus an empty label is none.
    std::erase_if(labels, [](const auto& label) { return label.second.empty(); });
  };
  return ShownUnless(Checked(MapOf(VerbatimText(), "a text for each name", CheckLabel), finish),
                     [](const T& labels) { return labels.empty(); });
}

}  // namespace jvm_exporter
