#pragma once

#include <prometheus/counter.h>
#include <prometheus/gauge.h>

#include <atomic>
#include <list>
#include <memory>
#include <mutex>
#include <optional>
#include <string_view>
#include <utility>
#include <vector>

#include "metrics/heap/threshold.h"
#include "metrics/heap/threshold_spec.h"
#include "metrics/incidents/event_store.h"
#include "metrics/model/replaceable.h"

namespace jvm_exporter {

/// All of a JVM's thresholds, for each of its pools.
using SharedSpecs = std::shared_ptr<const std::vector<ThresholdSpec>>;

/// Whether a pool is watched so closely that no crossing of each kind can be missed.
struct Exactness {
  bool usage = false;
  bool collection_usage = false;

  bool operator==(const Exactness&) const = default;
};

/// What thresholds are tested on.
struct Reading {
  Bytes used = 0;
  /// What the JVM's own limit applies to, where that is more: see MetaspaceFootprint. For an old pool, it is what a
  /// full pause left in it and in eden, since what does not fit into that pool stays there.
  Bytes footprint = used;
  Margin margin{};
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

  /// `pool` and `events` must outlive this object.
  PoolThresholds(std::string_view pool, Role role, SharedSpecs specs, EventStore& events)
      : pool_(pool), events_(events), specs_(std::move(specs)), role_(role) {}

  /// Replaces the thresholds with those that match this pool. One that has not changed keeps its count.
  void SetSpecs(SharedSpecs specs);

  /// Works out the limits. Without bounds no threshold is tested or shown.
  void SetBounds(std::optional<Bounds> bounds);
  void SetHeapShape(HeapShape heap);
  void SetExactness(Exactness exactness);

  void Observe(ThresholdKind kind, Reading reading, GcEpoch epoch, WallTime time) noexcept;
  /// Usage may have gone from one of these to the other and back, unseen. A `usage` threshold between them may have
  /// missed a crossing, and is never exact again.
  void Doubt(Bytes low, Bytes high) noexcept;
  /// Stops showing whether usage is above the limits, until it is next observed.
  void ForgetUsage() noexcept { usage_is_stale_ = true; }

  /// Whether the threshold of that name, or any, is in force on this pool.
  [[nodiscard]] bool Applies(std::optional<std::string_view> name = std::nullopt) const;
  [[nodiscard]] bool HasLimitBelow(Bytes bytes) const;

  void AddTo(Snapshot& out) const override;

 private:
  struct InForce {
    explicit InForce(ThresholdSpec configured) : spec(std::move(configured)) {}

    const ThresholdSpec spec;
    Threshold state;
    std::atomic<bool> tests_footprint = false;
    std::atomic<bool> doubted = false;
    prometheus::Counter crossings;
    prometheus::Gauge last_crossing;
  };

  [[nodiscard]] std::optional<Bytes> LimitOf(const ThresholdSpec& spec) const;
  /// Each needs the lock.
  void Update();
  void DropLapsed();
  void Publish();

  std::string_view pool_;
  EventStore& events_;
  mutable std::mutex mutex_;
  SharedSpecs specs_;
  std::optional<Bounds> bounds_;
  HeapShape heap_;
  Role role_;
  Exactness exactness_;
  /// False while an update is under way, and after one that ran out of memory.
  bool up_to_date_ = true;
  std::atomic<bool> usage_is_stale_ = false;
  std::list<InForce> in_force_;
  Replaceable<std::vector<InForce*>> tested_;
};

}  // namespace jvm_exporter
