#pragma once

#include <atomic>
#include <list>
#include <optional>
#include <string_view>

#include "metrics/event_ring.h"
#include "metrics/snapshot.h"
#include "metrics/threshold.h"
#include "metrics/threshold_spec.h"

namespace jvm_exporter {

/// Whether a pool is watched so closely that no crossing of each kind can be missed.
struct Exactness {
  bool usage = false;
  bool collection_usage = false;
};

/// The thresholds of one pool. Once they have been added it is lock-free for any number of threads.
class PoolThresholds final : public Collector {
 public:
  /// `pool`, `events` and each added spec must outlive this object.
  PoolThresholds(std::string_view pool, EventRing& events) : pool_(pool), events_(events) {}

  void Add(const ThresholdSpec& spec);

  /// Works out the limits. Until then no threshold is tested or shown.
  void SetMax(std::optional<Bytes> max, bool collected) noexcept;
  void SetExactness(Exactness exactness) noexcept { exactness_ = exactness; }

  /// Safe inside a GC pause.
  void Observe(ThresholdKind kind, Bytes used, GcEpoch epoch, WallTime time) noexcept;

  /// Whether `spec` is in force on this pool.
  [[nodiscard]] bool Applies(const ThresholdSpec& spec) const;

  void CollectInto(Snapshot& out) const override;

 private:
  struct Bound {
    explicit Bound(const ThresholdSpec& bound_spec) : spec(bound_spec) {}
    const ThresholdSpec& spec;
    Threshold state;
  };

  std::string_view pool_;
  EventRing& events_;
  std::list<Bound> thresholds_;
  std::atomic<Exactness> exactness_;
};

}  // namespace jvm_exporter
