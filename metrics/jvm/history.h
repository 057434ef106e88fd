#pragma once

#include <chrono>
#include <deque>
#include <functional>
#include <mutex>
#include <utility>
#include <vector>

#include "metrics/model/snapshot.h"
#include "metrics/model/units.h"

namespace jvm_exporter {

/// What the status page charts, at one time. What is not known is NaN.
struct Moment {
  WallTime time;
  double heap_used, live_data, stalled, threads;
  /// As the "recent" gauges had them.
  double longest_stall, longest_pause;
  /// Seconds since the start.
  double paused, cpu;

  static Moment Of(const Snapshot& values, WallTime time);

  void Describe(const auto& field) const {
    field("heap_used_bytes", heap_used);
    field("live_data_bytes", live_data);
    field("stalled_seconds", stalled);
    field("recent_longest_stall_seconds", longest_stall);
    field("recent_longest_pause_seconds", longest_pause);
    field("threads", threads);
    field("paused_seconds_total", paused);
    field("cpu_seconds_total", cpu);
  }
};

/// One JVM's last hour. Thread-safe, but only one thread records.
class History {
 public:
  using Clock = std::chrono::steady_clock;

  static constexpr std::chrono::seconds kSpan = std::chrono::hours(1);

  /// `read` must not call the JVM. Any number of threads call it at once.
  History(std::chrono::seconds period, std::function<Snapshot()> read) : period_(period), read_(std::move(read)) {}

  void RecordIfDue(Clock::time_point now = Clock::now());
  /// For the thread that records. While nothing happens, a moment may come a period late.
  [[nodiscard]] Clock::time_point due_at_rest() const { return due_ + period_; }

  /// Those of the last `span`, oldest first, and then the present.
  [[nodiscard]] std::vector<Moment> Latest(std::chrono::seconds span) const;

 private:
  [[nodiscard]] Moment Present() const { return Moment::Of(read_(), std::chrono::system_clock::now()); }

  const std::chrono::seconds period_;
  const std::function<Snapshot()> read_;
  Clock::time_point due_;
  mutable std::mutex mutex_;
  std::deque<Moment> moments_;
};

}  // namespace jvm_exporter
