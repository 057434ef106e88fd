#include "hooks/source/source_spec.h"

#include <string>

namespace jvm_exporter {

AllSourceSettings DefaultSettings(std::span<const SourceSpec> sources) {
  AllSourceSettings all;
  for (const SourceSpec& source : sources) {
    SourceSettings& settings = all[std::string(source.name)];
    settings.enabled = source.on_by_default;
    for (const OptionSpec& option : source.options) settings.options.emplace(option.key, option.fallback);
  }
  return all;
}

}  // namespace jvm_exporter
