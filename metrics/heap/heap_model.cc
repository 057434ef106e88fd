#include "metrics/heap/heap_model.h"

#include <algorithm>
#include <memory>
#include <utility>

#include "metrics/catalog/gc.h"
#include "metrics/model/prefetch.h"

namespace jvm_exporter {
namespace {

constexpr bool IsYoung(Role role) { return role == Role::kYoung; }
constexpr bool IsOld(Role role) { return role == Role::kOld; }
constexpr bool IsCodeHeap(Role role) { return role == Role::kCodeHeap; }
constexpr bool IsInHeap(Role role) { return IsHeapPool(role) || role == Role::kHeap; }

constexpr bool Collects(Reach reach, Role role) {
  return reach == Reach::kFull ? IsInHeap(role) : reach == Reach::kYoung && role == Role::kYoung;
}

std::optional<Bytes> Used(const std::optional<Level>& level) {
  return level ? std::optional(level->used) : std::nullopt;
}

void Count(prometheus::Counter* counter, int times) noexcept {
  if (times != 0 && counter != nullptr) counter->Increment(times);
}

template <typename List>
std::optional<std::size_t> IndexOf(const List& list, std::string_view name) {
  for (std::size_t i = 0; i < list.size(); ++i) {
    if (list[i].name() == name) return i;
  }
  return std::nullopt;
}

}  // namespace

HeapModel::HeapModel(std::vector<ThresholdSpec> thresholds, std::size_t event_capacity, Watched watched)
    : watched_(watched), events_(event_capacity, watched) {
  SetThresholds(std::move(thresholds));
  AddPool("heap", Role::kHeap);
  AddPool("nonheap", Role::kNonHeap);
  AddPool("code_cache", Role::kCodeCache);
}

void HeapModel::SetThresholds(std::vector<ThresholdSpec> thresholds) {
  const std::scoped_lock lock(adding_);
  thresholds.shrink_to_fit();
  specs_ = std::make_shared<const std::vector<ThresholdSpec>>(std::move(thresholds));
  for (const auto& pool : pools_.all()) pool->thresholds().SetSpecs(specs_);
}

std::vector<ThresholdSpec> HeapModel::threshold_specs() const {
  const std::scoped_lock lock(adding_);
  return *specs_;
}

PoolId HeapModel::AddPool(std::string_view name, Role role) {
  const std::scoped_lock lock(adding_);
  if (const auto known = IndexOf(pools_, name)) return *known;
  return pools_.Add(std::make_unique<PoolState>(std::string(name), role, specs_, events_));
}

CollectorId HeapModel::AddCollector(std::string_view name, bool pauses) {
  const std::scoped_lock lock(adding_);
  if (pauses) {
    allocation_failures_ = &registry_.AddCounter(family::kGcAllocationFailures);
    compactions_ = &registry_.AddCounter(family::kGcCompactions);
  }
  if (const auto known = IndexOf(collectors_, name)) return *known;
  return collectors_.Add(std::make_unique<CollectorState>(std::string(name), pauses, watched_));
}

void HeapModel::SetLimits(PoolId pool, Limits limits) {
  PoolState& state = pools_[pool];
  if (IsOld(state.role())) state.thresholds().SetHeapShape({pools_[kHeap].limits().max, keeps_garbage_});
  state.SetLimits(limits, IsCollected(state.role()));
  for (const auto& old : pools_.all()) {
    if (pool == kHeap && IsOld(old->role())) old->thresholds().SetHeapShape({limits.max, keeps_garbage_});
  }
  if (!IsCodeHeap(state.role())) return;

  Bytes total = 0;
  for (const auto& member : pools_.all()) {
    if (!IsCodeHeap(member->role())) continue;
    const Bytes max = member->limits().max.value_or(kUndefined);
    total = total == kUndefined || max == kUndefined ? kUndefined : total + max;
  }
  pools_[kCodeCache].SetLimits({.init = std::nullopt, .max = total}, false);
}

void HeapModel::SetBacklog(std::function<void()> report) {
  backlog_.Add(std::make_unique<std::function<void()>>(std::move(report)));
}

void HeapModel::CatchUp() const {
  for (const auto& report : backlog_.all()) (*report)();
}

bool HeapModel::IsCollected(Role role) const noexcept {
  return (IsInHeap(role) || role == Role::kDirect) && freeing_ != Freeing::kNever;
}

[[gnu::hot]] std::optional<Level> HeapModel::Sum(const PoolLevels& levels, bool (*counts)(Role)) const noexcept {
  std::optional<Level> sum;
  for (PoolId id = 0; id < pools_.size(); ++id) {
    if (!counts(pools_[id].role())) continue;
    const std::optional<Level>& level = levels[id];
    if (!level) return std::nullopt;
    const Level so_far = sum.value_or(Level{});
    sum = Level{so_far.used + level->used, so_far.committed + level->committed};
  }
  return sum;
}

bool HeapModel::HasYoungPools() const noexcept { return std::ranges::any_of(pools_.all(), IsYoung, &PoolState::role); }

std::optional<PoolId> HeapModel::Eden(const PoolLevels& levels) const noexcept {
  std::optional<PoolId> eden;
  Bytes largest = 0;
  for (PoolId id = 0; id < pools_.size(); ++id) {
    const Bytes size = IsYoung(pools_[id].role()) ? levels[id].value_or(Level{}).committed : 0;
    if (size > largest) eden = id;
    largest = std::max(largest, size);
  }
  return eden;
}

[[gnu::hot]] PoolLevels HeapModel::ObserveLevels(const PoolLevels& levels, const Sighting& sighting) noexcept {
  // A total that the JVM gives is shown, but the sum is tested: pauses have only the sum, and on G1 the two differ by
  // up to a region, which would make usage near a limit seem to cross it again and again.
  PoolLevels tested = levels;
  if (const auto heap = Sum(levels, IsHeapPool)) tested[kHeap] = heap;
  if (const auto code_cache = Sum(levels, IsCodeHeap)) tested[kCodeCache] = code_cache;
  for (PoolId id = 0; id < pools_.size(); ++id) {
    const std::optional<Level>& level = tested[id];
    if (!level) continue;
    pools_[id].Observe(levels[id].value_or(*level), sighting);
    Margin margin = sighting.by == Reporter::kSampler && IsInHeap(pools_[id].role()) ? sample_margin_ : Margin{};
    if (IsOld(pools_[id].role())) margin.too_high = 0;
    pools_[id].TestUsage(*level, margin, sighting);
  }
  return tested;
}

[[gnu::hot]] void HeapModel::Prefetch() const noexcept {
  jvm_exporter::Prefetch(*this);
  for (const auto& pool : pools_.all()) jvm_exporter::Prefetch(*pool);
  for (const auto& collector : collectors_.all()) jvm_exporter::Prefetch(*collector);
  events_.Prefetch();
}

[[gnu::hot]] void HeapModel::BeginPause(const PoolLevels& before, WallTime time) noexcept {
  const Sighting sighting{Reporter::kPause, ++epoch_, time};
  for (PoolId id = 0; id < pools_.size(); ++id) {
    if (before[id]) pools_[id].MarkSeenAtPauseStart();
  }
  before_pause_ = ObserveLevels(before, sighting);
}

void HeapModel::ObserveInPause(Reach reach, const PoolLevels& levels, WallTime time) noexcept {
  const Sighting sighting{Reporter::kPause, epoch_, time};
  FinishCollection(reach, ObserveLevels(levels, sighting), 0, sighting);
}

[[gnu::hot]] void HeapModel::EndPause(const Pause& pause) noexcept {
  const Sighting sighting{Reporter::kPause, epoch_ + 1, pause.end};
  const PoolLevels after = ObserveLevels(pause.after, sighting);
  if (pause.reach == Reach::kYoung) before_young_pause_ = Used(before_pause_[kHeap]).value_or(0);
  FinishCollection(pause.reach, after, 0, sighting);
  FollowRemarks(pause.reach, after, sighting);
  LowerLive(after, sighting);
  CountBytes(pause, after);
  if (pause.served) {
    PoolLevels resumed = pause.after;
    resumed[pause.served->first] = pause.served->second;
    ObserveLevels(resumed, sighting);
  }
  if (pause.phase != Phase::kNone && before_pause_[kHeap] && after[kHeap]) {
    cycle_growth_.ObservePause(pause.phase, before_pause_[kHeap]->used, after[kHeap]->used);
  }
  Count(allocation_failures_, pause.allocation_failures);
  Count(compactions_, pause.compactions);
  if (pause.reach == Reach::kFull) ++full_pauses_;

  CollectorState& collector = collectors_[pause.collector];
  if (pause.reach != Reach::kNone) collector.FinishCollection(pause.end);
  events_.PushCollection({pause.end, collector.name().c_str(), pause.cause.c_str(),
                          std::max(pause.duration, std::chrono::nanoseconds(0)),
                          Used(before_pause_[kHeap]).value_or(kUndefined), Used(after[kHeap]).value_or(kUndefined)});
  // Last, so that a scrape which sees the pause also sees all that it did.
  collector.CountPause(pause);
  if (pause.reach == Reach::kYoung) ++young_pauses_;
  epoch_ = sighting.epoch;
}

[[gnu::hot]] void HeapModel::FinishCollection(Reach reach, const PoolLevels& after, Bytes allocated_meanwhile,
                                              const Sighting& sighting) noexcept {
  for (PoolId id = 0; id < pools_.size(); ++id) {
    PoolState& pool = pools_[id];
    const std::optional<Level>& level = after[id];
    if (!level || !Collects(reach, pool.role())) continue;
    pool.ObserveCollected(*level, sighting);
    const bool is_old = IsOld(pool.role());
    Reading left{std::max<Bytes>(level->used - (is_old && HasYoungPools() ? 0 : allocated_meanwhile), 0)};
    const std::optional<PoolId> eden = is_old && sighting.by == Reporter::kPause ? Eden(after) : std::nullopt;
    if (eden) left.footprint += Used(after[*eden]).value_or(0);
    pool.FinishCollection(left, sighting);
    if (!is_old && id != kHeap) continue;
    pool.CloseRemarkWindow();
    pool.LowerRemarkWindow(level->used);
  }
  if (reach == Reach::kFull) room_.NoteFullCollection();
  if (after[kHeap] && (reach == Reach::kYoung || reach == Reach::kFull)) {
    held_ = std::max<Bytes>(after[kHeap]->used - allocated_meanwhile, 0);
  }
  if (reach == Reach::kFull && sighting.by == Reporter::kPause) all_collected_at_ = sighting.epoch;
  if (reach == Reach::kFull || reach == Reach::kRemark) old_collected_at_ = sighting.epoch;
}

[[gnu::hot]] void HeapModel::LowerLive(const PoolLevels& after, const Sighting& sighting) noexcept {
  for (PoolId id = 0; id < pools_.size(); ++id) {
    const std::optional<Level>& level = after[id];
    if (!level || !IsOld(pools_[id].role()) || !pools_[id].LowerLive(level->used, sighting)) continue;
    if (const std::optional<Level>& heap = after[kHeap]) pools_[kHeap].LowerLive(heap->used, sighting);
  }
}

[[gnu::hot]] void HeapModel::FollowRemarks(Reach reach, const PoolLevels& after, const Sighting& sighting) noexcept {
  for (PoolId id = 0; id < pools_.size(); ++id) {
    PoolState& pool = pools_[id];
    const std::optional<Level>& level = after[id];
    if (!level || (!IsOld(pool.role()) && id != kHeap)) continue;
    pool.LowerRemarkWindow(level->used);
    if (reach != Reach::kRemark) continue;
    if (const auto lowest = pool.CloseRemarkWindow()) pool.FinishCollection({*lowest}, sighting);
  }
}

[[gnu::hot]] void HeapModel::CountBytes(const Pause& pause, const PoolLevels& after) noexcept {
  const auto change = [&](bool (*counts)(Role)) -> std::optional<ByteTotals::Change> {
    const std::optional<Level> from = Sum(before_pause_, counts);
    const std::optional<Level> to = Sum(after, counts);
    if (!from || !to) return std::nullopt;
    return ByteTotals::Change{from->used, to->used};
  };
  if (pause.after_is_blurred) blurred_ = true;
  if (freeing_ != Freeing::kInPauses) {
    // CMS sweeps only the old pool, and nearly everything is allocated in the young ones.
    if (const auto young = change(IsYoung)) totals_.ObservePause(*young, 0);
    return;
  }
  const auto heap = change(IsHeapPool);
  if (!heap || blurred_) return;
  const auto old = change(IsOld);
  const Bytes unseen = old ? totals_.UnseenCleanup(*old, pools_[kHeap].limits().max.value_or(0)) : 0;
  totals_.ObservePause(*heap, unseen);
  if (unseen > 0) collectors_[last_remarker_.value_or(pause.collector)].CountFreed(totals_.Freed(unseen));
  if (pause.reach == Reach::kRemark) last_remarker_ = pause.collector;
  collectors_[pause.collector].CountFreed(totals_.Freed(heap->before - heap->after));
  if (pause.reach != Reach::kYoung || !old || !HasYoungPools()) return;
  collectors_[pause.collector].CountPromoted(pause.promoted.value_or(old->after - old->before));
}

void HeapModel::Observe(const PoolSample& sample) noexcept {
  const Sighting sighting{Reporter::kSampler, sample.epoch, sample.time};
  for (PoolId id = 0; id < pools_.size(); ++id) {
    if (const auto& peak = sample.peaks[id]) pools_[id].ObservePeak(*peak, Reporter::kSampler);
    if (const auto& lagging = sample.lagging[id]) pools_[id].ObserveLagging(*lagging, sighting);
    if (sample.unreadable[id]) pools_[id].ObserveUnreadable(sighting);
    if (const auto& collected = sample.collected[id]) pools_[id].ObserveCollected(*collected, sighting);
  }
  const std::optional<Bytes> heap = Used(ObserveLevels(sample.levels, sighting)[kHeap]);
  if (!heap || sample.epoch != epoch_) return;
  if (freeing_ == Freeing::kConcurrently) {
    totals_.DeriveFreed(*heap, "all");
  } else if (blurred_) {
    totals_.DeriveFreed(*heap, "unknown");
  }
}

void HeapModel::Observe(const CycleEnd& cycle) noexcept {
  PoolLevels after = cycle.after;
  if (const auto heap = Sum(after, IsHeapPool)) after[kHeap] = heap;
  FinishCollection(cycle.reach, after, cycle.allocated_meanwhile, {Reporter::kSampler, cycle.epoch, cycle.time});
  CollectorState& collector = collectors_[cycle.collector];
  collector.FinishCollection(cycle.time);
  events_.PushCollection(
      {.time = cycle.time, .gc = collector.name().c_str(), .heap_after = Used(after[kHeap]).value_or(kUndefined)});
}

void HeapModel::JudgeRoom(Bytes used, Bytes max) {
  // Where pauses keep the old pool up to date it is the better guide, because eden refills at once. But an eden that
  // the old pool cannot grow into is room too, all of it that the last collection left empty.
  PoolLevels levels;
  for (PoolId id = 0; id < pools_.size(); ++id) levels[id] = pools_[id].level();
  const std::optional<PoolId> eden = Eden(levels);
  for (const auto& pool : pools_.all()) {
    if (!IsOld(pool->role()) || !pool->seen_at_pause_start() || freeing_ != Freeing::kInPauses) continue;
    const std::optional<Level> old = pool->level();
    const Bytes old_max = pool->limits().max.value_or(kUndefined);
    if (!old || old_max <= 0) continue;
    const bool has_more = eden && max > old_max;
    const Level young = has_more ? levels[*eden].value_or(Level{}) : Level{};
    used = old->used + (has_more ? pools_[*eden].live().value_or(young.used) : 0);
    max = old_max + young.committed;
  }
  room_.Judge(used, max);
}

void HeapModel::AddTo(Snapshot& out) const {
  for (const auto& collector : collectors_.all()) collector->AddTo(out);
  std::optional<Bytes> live;
  for (const auto& pool : pools_.all()) {
    pool->AddTo(out);
    const std::optional<Bytes> left = pool->live();
    if (!left || !IsOld(pool->role()) || pool->retired()) continue;
    live = live.value_or(0) + std::min(*left, Used(pool->level()).value_or(*left));
  }
  if (live) out.Add(family::kGcLiveData, {}, *live);
  totals_.AddTo(out);
  events_.AddTo(out);
  registry_.AddTo(out);
}

}  // namespace jvm_exporter
