#include "metrics/pool_thresholds.h"

#include <algorithm>

#include "metrics/catalog/memory.h"

namespace jvm_exporter {

void PoolThresholds::Add(const ThresholdSpec& spec) { thresholds_.emplace_back(spec); }

void PoolThresholds::SetMax(std::optional<Bytes> max, bool collected) noexcept {
  for (auto& [spec, state] : thresholds_) {
    const bool applies = spec.kind == ThresholdKind::kUsage ? !(spec.is_default && collected) : collected;
    state.SetLimit(applies ? spec.LimitFor(max) : std::nullopt);
  }
}

[[gnu::hot]] void PoolThresholds::Observe(ThresholdKind kind, Bytes used, GcEpoch epoch, WallTime time) noexcept {
  for (auto& [spec, state] : thresholds_) {
    if (spec.kind != kind || !state.Observe(used, epoch, time)) continue;
    events_.Push({.time = time, .what = CrossingEvent{spec.name, pool_, kind, used, state.limit().value_or(0)}});
  }
}

bool PoolThresholds::Applies(const ThresholdSpec& spec) const {
  return std::ranges::any_of(thresholds_,
                             [&](const Bound& bound) { return &bound.spec == &spec && bound.state.limit(); });
}

void PoolThresholds::CollectInto(Snapshot& out) const {
  const Exactness exact = exactness_;
  for (const auto& [spec, state] : thresholds_) {
    const std::optional<Bytes> limit = state.limit();
    if (!limit) continue;
    const LabelValues labels = {spec.name, pool_, KindName(spec.kind)};
    out.Add(family::kThresholdCrossings, labels, state.crossings());
    out.Add(family::kThresholdExceeded, labels, state.exceeded());
    out.Add(family::kThresholdBytes, labels, *limit);
    out.Add(family::kThresholdLastCrossing, labels, Seconds(state.last_crossing().time_since_epoch()));
    out.Add(family::kThresholdExact, labels, spec.kind == ThresholdKind::kUsage ? exact.usage : exact.collection_usage);
  }
}

}  // namespace jvm_exporter
