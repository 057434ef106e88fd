#include "metrics/heap/pool_state.h"

#include <algorithm>
#include <utility>

#include "metrics/catalog/memory.h"

namespace jvm_exporter {
namespace {

struct UsageFamilies {
  const Family& used;
  const Family& committed;
  const Family& max;
  const Family& init;
};

constexpr UsageFamilies kOfArea{family::kAreaUsed, family::kAreaCommitted, family::kAreaMax, family::kAreaInit};
constexpr UsageFamilies kOfPool{family::kPoolUsed, family::kPoolCommitted, family::kPoolMax, family::kPoolInit};
constexpr UsageFamilies kAfterCollection{family::kPoolCollectionUsed, family::kPoolCollectionCommitted,
                                         family::kPoolCollectionMax, family::kPoolCollectionInit};

void AddUsage(const UsageFamilies& families, std::string_view name, std::optional<Level> level, Limits limits,
              Snapshot& out) {
  if (level) out.Add(families.used, {name}, level->used);
  if (level) out.Add(families.committed, {name}, level->committed);
  if (limits.max) out.Add(families.max, {name}, *limits.max);
  if (limits.init) out.Add(families.init, {name}, *limits.init);
}

/// Returns whether `target` was higher. One that is not known is lower than any.
bool LowerTo(std::atomic<Bytes>& target, Bytes value) noexcept {
  for (Bytes seen = target; seen > value;) {
    if (target.compare_exchange_weak(seen, value)) return true;
  }
  return false;
}

constexpr std::size_t Slot(Reporter by) { return static_cast<std::size_t>(by); }

}  // namespace

PoolState::PoolState(std::string name, Role role, SharedSpecs specs, EventStore& events)
    : name_(std::move(name)),
      thresholds_(name_, role, std::move(specs), events),
      role_(role),
      footprint_(role == Role::kMetaspace ? std::make_unique<MetaspaceFootprint>() : nullptr) {}

void PoolState::SetLimits(Limits limits, bool collected) {
  init_ = limits.init.value_or(kUnknown);
  max_ = limits.max.value_or(kUnknown);
  retired_ = false;
  thresholds_.SetBounds({{limits.max, collected}});
}

void PoolState::Retire() {
  retired_ = true;
  thresholds_.SetBounds(std::nullopt);
}

[[gnu::hot]] Limits PoolState::limits() const noexcept { return {.init = Known(init_), .max = Known(max_)}; }

[[gnu::hot]] void PoolState::Observe(Level level, const Sighting& sighting) noexcept {
  level_[Slot(sighting.by)].Store({level, sighting.epoch});
  ObservePeak(level, sighting.by);
  recent_peak_.Observe(level.used, sighting.time);
  RaiseTo(highest_since_collection_, level.used);
  if (seen_at_pause_start() == (sighting.by == Reporter::kPause)) {
    const Bytes grown = level.used - last_counted_.exchange(level.used);
    if (grown > 0) growth_ += grown;
  }
}

[[gnu::hot]] void PoolState::TestUsage(Level level, Margin margin, const Sighting& sighting) noexcept {
  const Bytes footprint = footprint_ ? footprint_->Observe(level, sighting.epoch) : level.used;
  thresholds_.Observe(ThresholdKind::kUsage, {level.used, footprint, margin}, sighting.epoch, sighting.time);
}

void PoolState::ObserveLagging(Level level, const Sighting& sighting) noexcept {
  // It was seen at the pause, not now, so it is a recent peak only when it is new.
  if (lagging_.exchange(level.used) != level.used) recent_peak_.Observe(level.used, sighting.time);
  ObservePeak(level, sighting.by);
  TestUsage(level, {}, sighting);
}

void PoolState::ObserveUnreadable(const Sighting& sighting) noexcept {
  level_[Slot(sighting.by)].Store({std::nullopt, sighting.epoch});
}

void PoolState::Withdraw(GcEpoch epoch) noexcept {
  level_[Slot(Reporter::kSampler)].Store({std::nullopt, epoch});
  // What a pause has said of the last collection is as true as it was, so this is older than any.
  collected_[Slot(Reporter::kSampler)].Store({std::nullopt, 0});
  lagging_ = kUnknown;
  thresholds_.ForgetUsage();
}

[[gnu::hot]] void PoolState::ObservePeak(Level level, Reporter by) noexcept {
  SeqLock<Peak>& slot = peak_[Slot(by)];
  const std::optional<Peak> peak = slot.Load();
  if (!peak || level.used > peak->level.used) slot.Store({level, max_});
}

[[gnu::hot]] void PoolState::ObserveCollected(Level level, const Sighting& sighting) noexcept {
  collected_[Slot(sighting.by)].Store({level, sighting.epoch});
}

[[gnu::hot]] void PoolState::FinishCollection(Reading left, const Sighting& sighting) noexcept {
  before_collection_ = highest_since_collection_.exchange(kUnknown);
  live_ = left.used;
  thresholds_.Observe(ThresholdKind::kCollectionUsage, left, sighting.epoch, sighting.time);
}

[[gnu::hot]] bool PoolState::LowerLive(Bytes used, const Sighting& sighting) noexcept {
  if (!LowerTo(live_, used)) return false;
  thresholds_.Observe(ThresholdKind::kCollectionUsage, {used}, sighting.epoch, sighting.time);
  return true;
}

[[gnu::hot]] void PoolState::LowerRemarkWindow(Bytes used) noexcept { LowerTo(lowest_since_remark_, used); }

[[gnu::hot]] std::optional<Bytes> PoolState::CloseRemarkWindow() noexcept {
  return Known(lowest_since_remark_.exchange(std::numeric_limits<Bytes>::max()));
}

std::optional<Level> PoolState::Latest(const ByReporter<Stamped>& slots) {
  const std::optional<Stamped> paused = slots[Slot(Reporter::kPause)].Load();
  const std::optional<Stamped> sampled = slots[Slot(Reporter::kSampler)].Load();
  if (sampled && (!paused || sampled->epoch >= paused->epoch)) return sampled->level;
  return paused ? paused->level : std::nullopt;
}

void PoolState::AddTo(Snapshot& out) const {
  if (retired_) return;
  thresholds_.AddTo(out);
  const std::optional<Level> now = level();
  if (role_ == Role::kHeap || role_ == Role::kNonHeap) AddUsage(kOfArea, name_, now, limits(), out);
  const std::optional<Bytes> used = now ? now->used : Known(lagging_);
  if (!IsJvmPool(role_) || (!used && !limits().max)) return;
  AddUsage(kOfPool, name_, now, limits(), out);
  if (const auto collected = Latest(collected_)) AddUsage(kAfterCollection, name_, collected, limits(), out);
  if (!used) return;
  out.Add(now ? family::kPoolAllocated : family::kPoolLastPause, {name_}, now ? growth_.load() : *used);
  if (const auto before = Known(before_collection_)) out.Add(family::kPoolBeforeCollection, {name_}, *before);
  AddPeaks(*used, out);
}

void PoolState::AddPeaks(Bytes used, Snapshot& out) const {
  std::optional<Peak> peak;
  for (const SeqLock<Peak>& slot : peak_) {
    const std::optional<Peak> seen = slot.Load();
    if (seen && (!peak || seen->level.used > peak->level.used)) peak = seen;
  }
  if (peak) {
    out.Add(family::kPoolPeakUsed, {name_}, std::max(peak->level.used, used));
    out.Add(family::kPoolPeakCommitted, {name_}, peak->level.committed);
    if (peak->max != kUnknown) out.Add(family::kPoolPeakMax, {name_}, peak->max);
  }
  out.Add(family::kPoolRecentPeak, {name_}, std::max(recent_peak_.Get(std::chrono::system_clock::now()), used));
}

}  // namespace jvm_exporter
