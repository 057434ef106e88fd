#include "metrics/jvm/jvm_metrics.h"

#include <tuple>
#include <utility>

#include "metrics/catalog/runtime.h"

namespace jvm_exporter {

JvmMetrics::JvmMetrics(std::vector<ThresholdSpec> thresholds, std::size_t event_capacity)
    : heap_(std::move(thresholds), event_capacity) {}

Feed& JvmMetrics::AddFeed(std::string name) {
  const std::scoped_lock lock(feeds_mutex_);
  return feeds_.emplace_back(std::move(name));
}

Vitals JvmMetrics::ReadVitals() const {
  Vitals vitals{.time = std::chrono::system_clock::now(), .heap_after_gc = heap_.held()};
  for (const auto& pool : heap_.pools()) {
    const std::optional<Level> level = pool->level();
    if (!level || pool->retired()) continue;
    const std::optional<Bytes> max = pool->limits().max > 0 ? pool->limits().max : std::nullopt;
    if (pool->role() == Role::kHeap) std::tie(vitals.heap_used, vitals.heap_max) = std::pair(level->used, max);
    if (pool->role() == Role::kContainer && max)
      std::tie(vitals.container_used, vitals.container_limit) = std::pair(level->used, max);
    if (pool->name() == "Metaspace")
      std::tie(vitals.metaspace_committed, vitals.metaspace_max) = std::pair(level->committed, max);
  }
  if (const auto stalled = stall_.StalledFor(StallClock::Clock::now())) vitals.stalled_seconds = Seconds(*stalled);
  if (auto suspect = casebook_.ongoing_stall(); suspect && !suspect->empty()) vitals.stalled_by = std::move(suspect);
  return vitals;
}

void JvmMetrics::AddTo(Snapshot& out) const {
  heap_.CatchUp();
  heap_.AddTo(out);
  casebook_.AddTo(out);
  registry_.AddTo(out);
  if (const auto stalled = stall_.StalledFor(StallClock::Clock::now())) {
    out.Add(family::kStalled, {}, Seconds(*stalled));
  }
  for (const Feed* feed : Feeds()) feed->AddTo(out);
}

void JvmMetrics::AddFeedTo(std::string_view name, Snapshot& out) const {
  for (const Feed* feed : Feeds()) {
    if (feed->name() == name) feed->AddTo(out);
  }
}

std::vector<const Feed*> JvmMetrics::Feeds() const {
  const std::scoped_lock lock(feeds_mutex_);
  std::vector<const Feed*> feeds;
  feeds.reserve(feeds_.size());
  for (const Feed& feed : feeds_) feeds.push_back(&feed);
  return feeds;
}

}  // namespace jvm_exporter
