#include "exporter/scrape/own_names.h"

#include "exporter/scrape/legacy_names.h"
#include "hooks/rules/names.h"
#include "metrics/catalog/catalog.h"

namespace jvm_exporter {

Stems OwnStems(bool without_the_jvms) {
  Stems stems;
  for (const CatalogSection& section : kCatalog) {
    for (const Family* family : section.families) {
      if (without_the_jvms && TellsOfTheJvm(family->name)) continue;
      stems.emplace(WithoutReservedSuffixes(family->name));
      if (const Family* legacy = LegacyFamily(*family)) stems.emplace(WithoutReservedSuffixes(legacy->name));
      if (family->type != Type::kHistogram && family->type != Type::kSummary) continue;
      for (const char* suffix : {"_count", "_sum"}) stems.insert(std::string(family->name) + suffix);
    }
  }
  return stems;
}

bool IsOwnName(std::string_view name) {
  static const auto* const stems = new Stems(OwnStems(false));
  return stems->contains(WithoutReservedSuffixes(name));
}

bool TellsOfTheJvm(std::string_view name) { return !name.starts_with("jvm_exporter_") && !name.starts_with("jmx_"); }

}  // namespace jvm_exporter
