#pragma once

#include <array>
#include <atomic>
#include <chrono>
#include <cstdint>

#include "metrics/incidents/event_store.h"
#include "metrics/model/buckets.h"
#include "metrics/model/recent_max.h"

namespace jvm_exporter {

/// The trace that stops of the JVM leave once they are over. Lock-free.
class StallLog final : public Scrapeable {
 public:
  static constexpr std::chrono::seconds kShortestIncident{1};

  /// `events` must outlive this object.
  explicit StallLog(EventStore& events) : events_(events) {}

  void Add(StallEvent stall, WallTime end) noexcept;

  void AddTo(Snapshot& out) const override;

 private:
  static constexpr auto kBucketSeconds = std::to_array({0.5, 1., 2.5, 5., 10., 30., 60.});

  EventStore& events_;
  Buckets<kBucketSeconds> buckets_;
  std::atomic<std::int64_t> nanoseconds_ = 0;
  RecentMax longest_microseconds_;
};

}  // namespace jvm_exporter
