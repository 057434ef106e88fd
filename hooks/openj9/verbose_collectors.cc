#include "hooks/openj9/verbose_collectors.h"

#include <algorithm>
#include <array>

#include "metrics/catalog/gc.h"

namespace jvm_exporter {
namespace {

struct CollectionType {
  std::string_view type;
  /// That of its MXBean, if it has one.
  std::string_view name;
  Reach reach;
  /// The policy's full collector. It is shown at zero beforehand, so that rate() sees its first pause.
  std::string_view last_resort{};
};

constexpr auto kTypes = std::to_array<CollectionType>({
    {"scavenge", "scavenge", Reach::kYoung, "global"},
    {"global", "global", Reach::kFull},
    {"partial gc", "partial gc", Reach::kYoung, "global garbage collect"},
    {"global mark phase", "global mark phase", Reach::kNone, "global garbage collect"},
    {"global garbage collect", "global garbage collect", Reach::kFull},
    {"epsilon", "Epsilon", Reach::kNone},
});

}  // namespace

VerboseCollectors::Tally& VerboseCollectors::OfType(std::string_view type) {
  const auto* known = std::ranges::find(kTypes, type, &CollectionType::type);
  if (known == kTypes.end()) return Named("other", Reach::kNone);
  if (!known->last_resort.empty()) Named(known->last_resort, Reach::kFull);
  return Named(known->name, known->reach);
}

VerboseCollectors::Tally& VerboseCollectors::Named(std::string_view name, Reach reach) {
  const auto found = std::ranges::find(tallies_, name, &Tally::name);
  if (found != tallies_.end()) return *found;
  tallies_.push_back({name, reach, heap_.AddCollector(name, true)});
  return tallies_.back();
}

void VerboseCollectors::Read(Snapshot& out) {
  for (const Tally& tally : tallies_) {
    // A pause in which nothing was collected does not make `other` a collector.
    if (tally.name == "other" && tally.collections == 0) continue;
    prometheus::ClientMetric::Summary& summary = out.NewSeries(family::kGcCollection, {tally.name}).summary;
    summary.sample_count = tally.collections;
    summary.sample_sum = Seconds(tally.time);
  }
}

}  // namespace jvm_exporter
