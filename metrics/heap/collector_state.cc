#include "metrics/heap/collector_state.h"

#include <algorithm>
#include <utility>

#include "metrics/catalog/gc.h"

namespace jvm_exporter {

CollectorState::CollectorState(std::string name, bool pauses, Watched watched)
    : name_(std::move(name)),
      is_known_to_pause_(pauses),
      pauses_(watched == Watched::kClosely ? std::make_unique<Pauses>() : nullptr) {}

[[gnu::hot, gnu::flatten]] void CollectorState::CountPause(const Pause& pause) noexcept {
  if (!pauses_) return;
  Tally& tally = pauses_->by_cause[pause.cause.index()];
  tally.nanoseconds += std::max<std::int64_t>(pause.duration.count(), 0);
  ++tally.pauses;
  pauses_->buckets.Count(Seconds(pause.duration));
  pauses_->longest_microseconds.Observe(std::chrono::ceil<std::chrono::microseconds>(pause.duration).count(),
                                        pause.end);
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
  if (!pauses_ || (!is_known_to_pause_ && pauses_->buckets.empty())) return;
  prometheus::ClientMetric counted;
  pauses_->buckets.AddTo(counted);

  std::chrono::nanoseconds total{};
  for (std::size_t i = 0; i < pauses_->by_cause.size(); ++i) {
    const std::uint64_t pauses = pauses_->by_cause[i].pauses;
    if (pauses == 0) continue;
    const std::chrono::nanoseconds time(pauses_->by_cause[i].nanoseconds.load());
    total += time;
    out.Add(family::kGcCausePauses, {name_, Cause::kNames[i]}, pauses);
    out.Add(family::kGcCauseTime, {name_, Cause::kNames[i]}, Seconds(time));
  }
  counted.histogram.sample_sum = Seconds(total);
  prometheus::ClientMetric& series = out.NewSeries(family::kGcPause, {name_});
  series.histogram = std::move(counted.histogram);
  series.summary = std::move(counted.summary);
  const std::chrono::microseconds longest(pauses_->longest_microseconds.Get(std::chrono::system_clock::now()));
  out.Add(family::kGcRecentLongestPause, {name_}, Seconds(longest));
}

}  // namespace jvm_exporter
