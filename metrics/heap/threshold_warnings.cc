#include "metrics/heap/threshold_warnings.h"

#include <algorithm>

namespace jvm_exporter {

std::vector<std::string> ThresholdWarnings(const HeapModel& heap) {
  std::vector<std::string> warnings;
  for (const ThresholdSpec& spec : heap.threshold_specs()) {
    const auto applies = [&](const auto& pool) { return pool->thresholds().Applies(spec.name); };
    if (spec.is_default) continue;
    std::string reason;
    std::string names;
    for (const auto& pool : heap.pools()) {
      if (pool->retired()) continue;
      if (IsJvmPool(pool->role())) names += (names.empty() ? "" : ", ") + pool->name();
      if (!reason.empty() || !spec.Matches(pool->name(), pool->role()) || applies(pool)) continue;
      reason = spec.kind == ThresholdKind::kCollectionUsage && !heap.IsCollected(pool->role())
                   ? "is not tested on " + pool->name() + ", which no collector manages; use kind: usage"
                   : "is not tested on " + pool->name() + ", which has no max to take a percentage of; give a size";
    }
    if (reason.empty() && std::ranges::none_of(heap.pools(), applies)) {
      reason = "is not tested, because nothing matches pool '" + spec.pool + "'; this JVM has " + names;
    }
    if (!reason.empty()) warnings.push_back("threshold '" + spec.name + "' " + reason);
  }
  return warnings;
}

}  // namespace jvm_exporter
