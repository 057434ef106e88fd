#pragma once

#include <list>
#include <mutex>
#include <string>
#include <vector>

#include "metrics/heap/heap_model.h"
#include "metrics/incidents/casebook.h"
#include "metrics/incidents/run.h"
#include "metrics/incidents/stall_clock.h"
#include "metrics/model/feed.h"
#include "metrics/model/registry.h"

namespace jvm_exporter {

/// Everything that is known of one JVM. Thread-safe.
class JvmMetrics final : public Scrapeable {
 public:
  explicit JvmMetrics(std::vector<ThresholdSpec> thresholds, std::size_t event_capacity = HeapModel::kEventCapacity);

  HeapModel& heap() { return heap_; }
  [[nodiscard]] const HeapModel& heap() const { return heap_; }
  Casebook& casebook() { return casebook_; }
  [[nodiscard]] const Casebook& casebook() const { return casebook_; }
  Registry& registry() { return registry_; }
  StallClock& stall() { return stall_; }
  [[nodiscard]] const StallClock& stall() const { return stall_; }

  /// The feed lasts as long as this object. `name` is its `collector` label.
  Feed& AddFeed(std::string name);

  /// Adds the values of the feeds of that name.
  void AddFeedTo(std::string_view name, Snapshot& out) const;

  /// All but `threads`.
  [[nodiscard]] Vitals ReadVitals() const;

  void AddTo(Snapshot& out) const override;

 private:
  [[nodiscard]] std::vector<const Feed*> Feeds() const;

  HeapModel heap_;
  Casebook casebook_{heap_.events()};
  Registry registry_;
  StallClock stall_;
  mutable std::mutex feeds_mutex_;
  std::list<Feed> feeds_;
};

}  // namespace jvm_exporter
