#include "exporter/scrape/assemble.h"

#include "exporter/scrape/legacy_names.h"

namespace jvm_exporter {
namespace {

bool IsWanted(const Family& family, const ScrapeOptions& options) {
  const auto& names = options.names;
  if (names.empty() || names.contains(family.name) || names.contains(family.stem())) return true;
  if (family.type != Type::kHistogram && family.type != Type::kSummary) return false;
  const auto has_sample = [&](const char* suffix) { return names.contains(std::string(family.name) + suffix); };
  return has_sample("_count") || has_sample("_sum") || (family.type == Type::kHistogram && has_sample("_bucket"));
}

}  // namespace

std::string AssembleScrape(const Subject& subject, const Format& format, const ScrapeOptions& options) {
  const std::unique_ptr<Encoder> encoder = format.new_encoder();
  const auto add = [&](LabelSpan labels, const Snapshot& values) {
    values.ForEach([&](const Family& family, SeriesSpan series) {
      for (const Family* named : {&family, options.legacy_names ? LegacyFamily(family) : nullptr}) {
        if (named != nullptr && IsWanted(*named, options)) encoder->Add(*named, labels, series);
      }
    });
  };
  subject.VisitValues(add);
  if (options.own != nullptr) add({}, ValuesOf(*options.own));
  return encoder->Finish();
}

}  // namespace jvm_exporter
