#include "metrics/heap/pool_thresholds.h"

#include <algorithm>
#include <memory>
#include <tuple>
#include <utility>

#include "metrics/catalog/memory.h"

namespace jvm_exporter {
namespace {

/// A default that the user has written out is the same threshold.
bool IsSame(const ThresholdSpec& one, const ThresholdSpec& other) {
  return std::tie(one.name, one.kind, one.above) == std::tie(other.name, other.kind, other.above);
}

}  // namespace

void PoolThresholds::SetSpecs(SharedSpecs specs) {
  const std::scoped_lock lock(mutex_);
  specs_ = std::move(specs);
  Update();
}

void PoolThresholds::SetBounds(std::optional<Bounds> bounds) {
  const std::scoped_lock lock(mutex_);
  if (std::exchange(bounds_, bounds) != bounds || !up_to_date_) Update();
}

void PoolThresholds::SetHeapShape(HeapShape heap) {
  const std::scoped_lock lock(mutex_);
  if (std::exchange(heap_, heap) != heap) Update();
}

void PoolThresholds::SetExactness(Exactness exactness) {
  const std::scoped_lock lock(mutex_);
  exactness_ = exactness;
}

std::optional<Bytes> PoolThresholds::LimitOf(const ThresholdSpec& spec) const {
  if (!bounds_ || !spec.Matches(pool_, role_)) return std::nullopt;
  const bool collected = bounds_->collected;
  const bool applies = spec.kind == ThresholdKind::kUsage ? !(spec.is_default && collected) : collected;
  return applies ? spec.LimitFor(bounds_->max, heap_) : std::nullopt;
}

void PoolThresholds::Update() {
  up_to_date_ = false;
  // First, because a threshold that has changed has the same series as the one that replaces it.
  DropLapsed();
  for (const ThresholdSpec& spec : *specs_) {
    const std::optional<Bytes> limit = LimitOf(spec);
    if (!limit) continue;
    const auto known = std::ranges::find_if(in_force_, [&](const InForce& one) { return IsSame(one.spec, spec); });
    InForce& threshold = known != in_force_.end() ? *known : in_force_.emplace_back(spec);
    threshold.state.SetLimit(limit);
    threshold.tests_footprint = spec.TestsFootprint(role_);
  }
  Publish();
  up_to_date_ = true;
}

void PoolThresholds::DropLapsed() {
  std::list<InForce> lapsed;
  for (auto next = in_force_.begin(); next != in_force_.end();) {
    const auto threshold = next++;
    const auto keeps_it = [&](const ThresholdSpec& spec) { return IsSame(spec, threshold->spec) && LimitOf(spec); };
    if (std::ranges::none_of(*specs_, keeps_it)) lapsed.splice(lapsed.end(), in_force_, threshold);
  }
  if (lapsed.empty()) return;
  try {
    Publish();
  } catch (const std::bad_alloc&) {
    // A hook can still reach them.
    in_force_.splice(in_force_.end(), lapsed);
    throw;
  }
}

void PoolThresholds::Publish() {
  auto tested = in_force_.empty() ? nullptr : std::make_unique<std::vector<InForce*>>();
  for (InForce& threshold : in_force_) tested->push_back(&threshold);
  tested_.Replace(std::move(tested));
}

[[gnu::hot, gnu::flatten]] void PoolThresholds::Observe(ThresholdKind kind, Reading reading, GcEpoch epoch,
                                                        WallTime time) noexcept {
  tested_.Use([&](const std::vector<InForce*>& all) {
    for (InForce* threshold : all) {
      const Bytes used = threshold->tests_footprint ? reading.footprint : reading.used;
      if (threshold->spec.kind != kind || !threshold->state.Observe(used, epoch, reading.margin)) continue;
      threshold->last_crossing.Set(Seconds(time.time_since_epoch()));
      threshold->crossings.Increment();
      events_.Push({.time = time,
                    .what = CrossingEvent{threshold->spec.name, pool_, KindName(kind), used,
                                          threshold->state.limit().value_or(0)}});
    }
  });
  if (kind == ThresholdKind::kUsage) usage_is_stale_.store(false, std::memory_order_release);
}

void PoolThresholds::Doubt(Bytes low, Bytes high) noexcept {
  tested_.Use([&](const std::vector<InForce*>& all) {
    for (InForce* threshold : all) {
      const std::optional<Bytes> limit = threshold->state.limit();
      if (threshold->spec.kind != ThresholdKind::kUsage || !limit || *limit < low || *limit >= high) continue;
      threshold->doubted = true;
    }
  });
}

bool PoolThresholds::Applies(std::optional<std::string_view> name) const {
  const std::scoped_lock lock(mutex_);
  return std::ranges::any_of(in_force_, [&](const InForce& one) { return !name || one.spec.name == *name; });
}

bool PoolThresholds::HasLimitBelow(Bytes bytes) const {
  const std::scoped_lock lock(mutex_);
  return std::ranges::any_of(in_force_, [&](const InForce& one) { return one.state.limit() < bytes; });
}

void PoolThresholds::AddTo(Snapshot& out) const {
  const std::scoped_lock lock(mutex_);
  for (const InForce& threshold : in_force_) {
    const ThresholdSpec& spec = threshold.spec;
    const LabelValues labels = {spec.name, pool_, KindName(spec.kind)};
    const bool is_of_usage = spec.kind == ThresholdKind::kUsage;
    // The count first, so that a crossing never shows without its time.
    out.Add(family::kThresholdCrossings, labels, threshold.crossings.Value());
    out.Add(family::kThresholdLastCrossing, labels, threshold.last_crossing.Value());
    out.Add(family::kThresholdBytes, labels, threshold.state.limit().value_or(0));
    out.Add(family::kThresholdExact, labels,
            (is_of_usage ? exactness_.usage : exactness_.collection_usage) && !threshold.doubted);
    if (!is_of_usage || !usage_is_stale_) out.Add(family::kThresholdExceeded, labels, threshold.state.exceeded());
  }
}

}  // namespace jvm_exporter
