#include "metrics/incidents/stall_log.h"

#include "metrics/catalog/runtime.h"

namespace jvm_exporter {

void StallLog::Add(StallEvent stall, WallTime end) noexcept {
  const std::chrono::nanoseconds duration = stall.duration;
  if (duration >= kShortestIncident) events_.Push({.time = end, .what = stall});
  longest_microseconds_.Observe(std::chrono::ceil<std::chrono::microseconds>(duration).count(), end);
  nanoseconds_ += duration.count();
  buckets_.Count(Seconds(duration));
}

void StallLog::AddTo(Snapshot& out) const {
  prometheus::ClientMetric& series = out.NewSeries(family::kStallDuration, {});
  buckets_.AddTo(series);
  series.histogram.sample_sum = Seconds(std::chrono::nanoseconds(nanoseconds_.load()));
  const std::chrono::microseconds longest(longest_microseconds_.Get(std::chrono::system_clock::now()));
  out.Add(family::kRecentLongestStall, {}, Seconds(longest));
}

}  // namespace jvm_exporter
