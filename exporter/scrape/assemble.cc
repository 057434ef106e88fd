#include "exporter/scrape/assemble.h"

#include <algorithm>

#include "exporter/scrape/legacy_names.h"
#include "exporter/scrape/own_names.h"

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
  return AssembleScrape(subject, *format.new_encoder(), options);
}

std::string AssembleScrape(const Subject& subject, Encoder& encoder, const ScrapeOptions& options) {
  // First, so that the rest is fresh, and tells how this went.
  const bool wants_mbeans = options.names.empty() || !std::ranges::all_of(options.names, IsOwnName);
  const std::shared_ptr<const Prepared> mbeans = wants_mbeans ? subject.ReadMBeans() : nullptr;
  const bool hides_jvm = options.names.empty() && subject.HidesJvmFamilies();
  const auto add = [&](LabelSpan of_the_jvm, const Snapshot& values) {
    std::vector<Label> labels(of_the_jvm.begin(), of_the_jvm.end());
    for (const auto& [name, value] : options.labels) labels.push_back({name, value});
    values.ForEach([&](const Family& family, SeriesSpan series) {
      if (hides_jvm && TellsOfTheJvm(family.name)) return;
      for (const Family* named : {&family, options.legacy_names ? LegacyFamily(family) : nullptr}) {
        if (named != nullptr && IsWanted(*named, options)) encoder.Add(*named, labels, series);
      }
    });
  };
  subject.VisitValues(add);
  if (options.own != nullptr) add({}, ValuesOf(*options.own));
  if (mbeans) {
    std::span<const double> values = mbeans->values;
    for (const auto& list : mbeans->families) {
      const bool is_wanted = IsWanted(list->family(), options) && (options.names.empty() || !IsOwnName(list->name));
      if (is_wanted) encoder.AddWhole(*list, values.first(list->ends.size()));
      values = values.subspan(list->ends.size());
    }
  }
  return encoder.Finish();
}

}  // namespace jvm_exporter
