#include "hooks/evidence/leak_inquiry.h"

#include <algorithm>
#include <utility>

namespace jvm_exporter {
namespace {

using namespace std::chrono_literals;

/// How long samples are kept after a window, for the next one to build on.
constexpr auto kMemory = 30min;
constexpr std::size_t kMostIncidents = 32;

}  // namespace

void LeakInquiry::Pursue(const Turn& turn) {
  const HeapModel& heap = scene_.metrics.heap();
  const PoolState& pool = heap.pool(HeapModel::kHeap);
  const Bytes max = pool.limits().max.value_or(0);
  if (!finder_ || max <= 0 || heap.freeing() == Freeing::kNever) return;
  const std::scoped_lock lock(mutex_);
  const bool old_collected = std::exchange(old_collected_at_, heap.old_collected_at()) != heap.old_collected_at();
  const Bytes held = heap.held().value_or(0);
  if (suspects_ && held < most_held_ - max / 5) Close(turn.jni.env(), turn.now);
  // A spike that is over is not for a later leak to answer for.
  if (old_collected) std::erase_if(incidents_, [&](const auto& incident) { return held < incident.second; });
  const bool has_news = TakeNews(turn.news, max);

  const auto share = [&](Bytes bytes) { return static_cast<double>(bytes) / static_cast<double>(max); };
  is_open_ = schedule_.IsOpen({share(pool.level().value_or(Level{}).used), share(held), has_news, !incidents_.empty(),
                               turn.skipped > 0 ? share(heap.before_young_pause()) : 0},
                              turn.now);
  if (is_open_ && !last_open_) live_at_start_ = pool.live().value_or(0);
  if (is_open_) last_open_ = turn.now;
  Consult({turn.jni.env(), max, held, is_open_, old_collected}, turn.now);
  RaiseGrowth(held, max);
  if (last_open_ && turn.now - *last_open_ > kMemory) {
    // The mark stays, so that a heap which is merely full opens no window.
    const LeakSchedule schedule = schedule_;
    Close(turn.jni.env(), turn.now);
    schedule_ = schedule;
  }
  // Samples that are kept from a window must be tested after each collection.
  const LeakSchedule::Calm calm = last_open_ ? LeakSchedule::Calm{} : schedule_.calm();
  calm_used_ = calm.used * static_cast<double>(max);
  calm_held_ = calm.held * static_cast<double>(max);
}

bool LeakInquiry::HeapMatters() const {
  const HeapModel& heap = scene_.metrics.heap();
  return static_cast<double>(heap.pool(HeapModel::kHeap).level().value_or(Level{}).used) > calm_used_ ||
         static_cast<double>(heap.held().value_or(0)) > calm_held_;
}

bool LeakInquiry::TakeNews(std::span<const Event> news, Bytes heap_max) {
  bool any = false;
  for (const Event& incident : news) {
    const std::optional<Role> role = scene_.CrossedRole(incident);
    const bool is_crossing = role == Role::kOld || role == Role::kHeap || role == Role::kOtherHeap;
    if (!is_crossing && !RanOutOf(incident, "heap")) continue;
    const Bytes floor = is_crossing ? std::get<CrossingEvent>(incident.what).limit * 3 / 4 : heap_max / 2;
    if (incidents_.size() == kMostIncidents) incidents_.erase(incidents_.begin());
    incidents_[incident.sequence] = floor;
    if (suspects_ && scene_.metrics.heap().held() >= floor)
      scene_.metrics.casebook().Attach(incident.sequence, suspects_);
    any = true;
  }
  return any;
}

void LeakInquiry::Consult(const LeakFinder::Look& look, Clock::time_point now) {
  std::optional<LeakFinder::Finding> finding = finder_->Find(look);
  if (finding && finding->let_go) return Close(look.env, now);
  if (!finding || (finding->suspects.empty() && !suspects_)) return;
  const auto suspects = std::make_shared<const Suspects>(std::move(finding->suspects));
  for (const auto& [sequence, floor] : incidents_) {
    if (look.held >= floor) scene_.metrics.casebook().Attach(sequence, suspects);
  }
  suspects_ = suspects->empty() ? nullptr : suspects;
  most_held_ = std::max(most_held_, look.held);
}

// As the alerts on growth have it: what is held may be old garbage, so live data must have grown too.
void LeakInquiry::RaiseGrowth(Bytes held, Bytes heap_max) {
  const Bytes live = scene_.metrics.heap().pool(HeapModel::kHeap).live().value_or(0);
  if (has_raised_ || !suspects_ || held < heap_max / 10 * 7 ||
      live < std::max(heap_max / 2, live_at_start_ + heap_max / 50))
    return;
  has_raised_ = true;
  const std::uint64_t sequence = scene_.Raise(HeapGrowthEvent{{held, heap_max}});
  if (sequence == 0) return;
  incidents_[sequence] = heap_max / 2;
  scene_.metrics.casebook().Attach(sequence, suspects_);
}

void LeakInquiry::OnOutOfMemory(JNIEnv* env, std::uint64_t sequence) {
  const HeapModel& heap = scene_.metrics.heap();
  const std::unique_lock lock(mutex_, std::chrono::system_clock::now() + 100ms);
  const Bytes max = heap.pool(HeapModel::kHeap).limits().max.value_or(0);
  if (!lock || !finder_ || max <= 0 || heap.freeing() == Freeing::kNever) return;
  // The crossing that came with it may be newer than the last turn too.
  std::vector<Event> news = heap.events().Incidents();
  std::erase_if(news, [&](const Event& one) {
    return one.sequence != sequence && one.time < std::chrono::system_clock::now() - 2s;
  });
  TakeNews(news, max);
  // The end of a concurrent cycle is only heard of later.
  const Bytes held = std::max(heap.held().value_or(0), heap.freeing() == Freeing::kConcurrently
                                                           ? heap.pool(HeapModel::kHeap).level().value_or(Level{}).used
                                                           : 0);
  Consult({env, max, held, is_open_, true, true}, Clock::now());
}

void LeakInquiry::Close(JNIEnv* env, Clock::time_point now) {
  finder_->Forget(env);
  schedule_.StartOver(now);
  incidents_.clear();
  suspects_.reset();
  last_open_.reset();
  most_held_ = 0;
  is_open_ = has_raised_ = false;
}

void LeakInquiry::Drop(JNIEnv* env) {
  const std::scoped_lock lock(mutex_);
  if (finder_) Close(env, Clock::now());
}

}  // namespace jvm_exporter
