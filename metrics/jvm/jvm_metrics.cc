#include "metrics/jvm/jvm_metrics.h"

#include <utility>

#include "metrics/catalog/runtime.h"

namespace jvm_exporter {

JvmMetrics::JvmMetrics(std::vector<ThresholdSpec> thresholds, std::size_t event_capacity)
    : heap_(std::move(thresholds), event_capacity) {}

Feed& JvmMetrics::AddFeed(std::string name) {
  const std::scoped_lock lock(feeds_mutex_);
  return feeds_.emplace_back(std::move(name));
}

void JvmMetrics::AddTo(Snapshot& out) const {
  heap_.CatchUp();
  heap_.AddTo(out);
  registry_.AddTo(out);
  if (const auto stalled = stall_.StalledFor(StallClock::Clock::now())) {
    out.Add(family::kStalled, {}, Seconds(*stalled));
  }
  std::vector<const Feed*> feeds;
  {
    const std::scoped_lock lock(feeds_mutex_);
    for (const Feed& feed : feeds_) feeds.push_back(&feed);
  }
  for (const Feed* feed : feeds) feed->AddTo(out);
}

}  // namespace jvm_exporter
