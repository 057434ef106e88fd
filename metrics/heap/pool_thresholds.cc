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

PoolThresholds::InForce::InForce(const ThresholdSpec& configured, const LabelValues& labels, Registry& registry)
    : spec(configured),
      crossings(registry.AddCounter(family::kThresholdCrossings, labels)),
      last_crossing(registry.AddGauge(family::kThresholdLastCrossing, labels)),
      limit(registry.AddGauge(family::kThresholdBytes, labels)),
      exact(registry.AddGauge(family::kThresholdExact, labels)) {}

void PoolThresholds::SetSpecs(std::vector<ThresholdSpec> specs) {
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
  if (std::exchange(exactness_, exactness) != exactness) Update();
}

std::optional<Bytes> PoolThresholds::LimitOf(const ThresholdSpec& spec) const {
  if (!bounds_) return std::nullopt;
  const bool collected = bounds_->collected;
  const bool applies = spec.kind == ThresholdKind::kUsage ? !(spec.is_default && collected) : collected;
  return applies ? spec.LimitFor(bounds_->max, heap_) : std::nullopt;
}

void PoolThresholds::Update() {
  up_to_date_ = false;
  // First, because a threshold that has changed has the same series as the one that replaces it.
  DropLapsed();
  for (const ThresholdSpec& spec : specs_) {
    const std::optional<Bytes> limit = LimitOf(spec);
    if (!limit) continue;
    const auto known = std::ranges::find_if(in_force_, [&](const InForce& one) { return IsSame(one.spec, spec); });
    InForce& threshold =
        known != in_force_.end()
            ? *known
            : in_force_.emplace_back(spec, LabelValues{spec.name, pool_, KindName(spec.kind)}, registry_);
    threshold.state.SetLimit(limit);
    threshold.tests_footprint = spec.TestsFootprint(role_);
    threshold.limit.Set(static_cast<double>(*limit));
    const bool exact = spec.kind == ThresholdKind::kUsage ? exactness_.usage : exactness_.collection_usage;
    threshold.exact.Set(exact && !threshold.doubted ? 1 : 0);
    // A hook may have come between.
    if (threshold.doubted) threshold.exact.Set(0);
  }
  Publish();
  up_to_date_ = true;
}

void PoolThresholds::DropLapsed() {
  std::list<InForce> lapsed;
  for (auto next = in_force_.begin(); next != in_force_.end();) {
    const auto threshold = next++;
    const auto keeps_it = [&](const ThresholdSpec& spec) { return IsSame(spec, threshold->spec) && LimitOf(spec); };
    if (std::ranges::none_of(specs_, keeps_it)) lapsed.splice(lapsed.end(), in_force_, threshold);
  }
  if (lapsed.empty()) return;
  try {
    Publish();
  } catch (const std::bad_alloc&) {
    // A hook can still reach them.
    in_force_.splice(in_force_.end(), lapsed);
    throw;
  }
  for (InForce& threshold : lapsed) {
    registry_.Remove(family::kThresholdCrossings, threshold.crossings);
    registry_.Remove(family::kThresholdLastCrossing, threshold.last_crossing);
    registry_.Remove(family::kThresholdBytes, threshold.limit);
    registry_.Remove(family::kThresholdExact, threshold.exact);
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
      threshold->exact.Set(0);
    }
  });
}

bool PoolThresholds::Applies(std::optional<std::string_view> name) const {
  const std::scoped_lock lock(mutex_);
  return std::ranges::any_of(in_force_, [&](const InForce& one) { return !name || one.spec.name == *name; });
}

void PoolThresholds::AddTo(Snapshot& out) const {
  const std::scoped_lock lock(mutex_);
  for (const InForce& threshold : in_force_) {
    const ThresholdSpec& spec = threshold.spec;
    if (spec.kind == ThresholdKind::kUsage && usage_is_stale_) continue;
    out.Add(family::kThresholdExceeded, {spec.name, pool_, KindName(spec.kind)}, threshold.state.exceeded());
  }
}

}  // namespace jvm_exporter
