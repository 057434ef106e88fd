#include "metrics/heap/collector_state.h"

#include <algorithm>
#include <utility>

#include "metrics/catalog/gc.h"

namespace jvm_exporter {

CollectorState::CollectorState(std::string name, bool pauses) : name_(std::move(name)), pauses_(pauses) {}

[[gnu::hot]] void CollectorState::CountPause(const Pause& pause) noexcept {
  Tally& tally = by_cause_[pause.cause.index()];
  tally.nanoseconds += std::max<std::int64_t>(pause.duration.count(), 0);
  ++tally.pauses;
  buckets_.Count(Seconds(pause.duration));
  longest_microseconds_.Observe(std::chrono::ceil<std::chrono::microseconds>(pause.duration).count(), pause.end);
}

[[gnu::hot]] void CollectorState::Count(std::atomic<Bytes>& total, Bytes bytes) noexcept {
  total.store(std::max<Bytes>(total, 0) + std::max<Bytes>(bytes, 0), std::memory_order_release);
}

void CollectorState::AddTo(Snapshot& out) const {
  AddPauses(out);
  if (const WallTime end = last_collection_; end != WallTime{}) {
    out.Add(family::kGcLastCollection, {name_}, Seconds(end.time_since_epoch()));
  }
  if (const Bytes freed = freed_; freed != kNotCounted) out.Add(family::kGcFreed, {name_}, freed);
  if (const Bytes promoted = promoted_; promoted != kNotCounted) out.Add(family::kGcPromoted, {name_}, promoted);
}

void CollectorState::AddPauses(Snapshot& out) const {
  if (!pauses_ && buckets_.empty()) return;
  prometheus::ClientMetric counted;
  buckets_.AddTo(counted);

  std::chrono::nanoseconds total{};
  for (std::size_t i = 0; i < by_cause_.size(); ++i) {
    const std::uint64_t pauses = by_cause_[i].pauses;
    if (pauses == 0) continue;
    const std::chrono::nanoseconds time(by_cause_[i].nanoseconds.load());
    total += time;
    out.Add(family::kGcCausePauses, {name_, Cause::kNames[i]}, pauses);
    out.Add(family::kGcCauseTime, {name_, Cause::kNames[i]}, Seconds(time));
  }
  counted.histogram.sample_sum = Seconds(total);
  prometheus::ClientMetric& series = out.NewSeries(family::kGcPause, {name_});
  counted.label = std::move(series.label);
  series = std::move(counted);
  const std::chrono::microseconds longest(longest_microseconds_.Get(std::chrono::system_clock::now()));
  out.Add(family::kGcRecentLongestPause, {name_}, Seconds(longest));
}

}  // namespace jvm_exporter
