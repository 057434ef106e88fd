#pragma once

#include <atomic>
#include <list>
#include <mutex>
#include <optional>
#include <string_view>
#include <vector>

#include "metrics/heap/threshold.h"
#include "metrics/heap/threshold_spec.h"
#include "metrics/incidents/event_ring.h"
#include "metrics/model/registry.h"
#include "metrics/model/replaceable.h"

namespace jvm_exporter {

/// Whether a pool is watched so closely that no crossing of each kind can be missed.
struct Exactness {
  bool usage = false;
  bool collection_usage = false;

  bool operator==(const Exactness&) const = default;
};

/// The thresholds of one pool. Thread-safe; what is `noexcept` takes no lock, and is safe inside a GC pause.
class PoolThresholds final : public Scrapeable {
 public:
  /// What a threshold's limit depends on.
  struct Bounds {
    std::optional<Bytes> max;
    bool collected = false;

    bool operator==(const Bounds&) const = default;
  };

  /// All three must outlive this object.
  PoolThresholds(std::string_view pool, EventRing& events, Registry& registry)
      : pool_(pool), events_(events), registry_(registry) {}

  /// Replaces the thresholds. One that has not changed keeps its count.
  void SetSpecs(std::vector<ThresholdSpec> specs);

  /// Works out the limits. Without bounds no threshold is tested or shown.
  void SetBounds(std::optional<Bounds> bounds);
  void SetExactness(Exactness exactness);

  void Observe(ThresholdKind kind, Bytes used, GcEpoch epoch, WallTime time) noexcept;
  /// Stops showing whether usage is above the limits, until it is next observed.
  void ForgetUsage() noexcept { usage_is_stale_ = true; }

  /// Whether the threshold of that name, or any, is in force on this pool.
  [[nodiscard]] bool Applies(std::optional<std::string_view> name = std::nullopt) const;

  /// Adds what is not in the registry.
  void AddTo(Snapshot& out) const override;

 private:
  struct InForce {
    InForce(const ThresholdSpec& configured, const LabelValues& labels, Registry& registry);

    const ThresholdSpec spec;
    Threshold state;
    prometheus::Counter& crossings;
    prometheus::Gauge& last_crossing;
    prometheus::Gauge& limit;
    prometheus::Gauge& exact;
  };

  [[nodiscard]] std::optional<Bytes> LimitOf(const ThresholdSpec& spec) const;
  /// Each needs the lock.
  void Update();
  void DropLapsed();
  void Publish();

  std::string_view pool_;
  EventRing& events_;
  Registry& registry_;
  mutable std::mutex mutex_;
  std::vector<ThresholdSpec> specs_;
  std::optional<Bounds> bounds_;
  Exactness exactness_;
  /// False while an update is under way, and after one that ran out of memory.
  bool up_to_date_ = true;
  std::list<InForce> in_force_;
  Replaceable<std::vector<InForce*>> tested_;
  std::atomic<bool> usage_is_stale_ = false;
};

}  // namespace jvm_exporter
