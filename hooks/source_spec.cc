#include "hooks/source_spec.h"

#include <algorithm>
#include <iterator>
#include <string>

namespace jvm_exporter {

std::vector<SourceSpec> AllSources() {
  std::vector<SourceSpec> all;
  for (const auto list : {CoreSources, ProcessSources, HotSpotSources, ManagementSources, OpenJ9Sources}) {
    std::ranges::move(list(), std::back_inserter(all));
  }
  return all;
}

AllSourceSettings DefaultSourceSettings() {
  AllSourceSettings all;
  for (const SourceSpec& source : AllSources()) {
    SourceSettings& settings = all[std::string(source.name)];
    settings.enabled = source.on_by_default;
    for (const OptionSpec& option : source.options) settings.options.emplace(option.key, option.fallback);
  }
  return all;
}

}  // namespace jvm_exporter
