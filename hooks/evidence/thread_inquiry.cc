#include "hooks/evidence/thread_inquiry.h"

#include <algorithm>
#include <utility>
#include <vector>

#include "hooks/evidence/fields.h"
#include "hooks/evidence/stacks.h"
#include "hooks/evidence/tally.h"
#include "hooks/process/procfs.h"

namespace jvm_exporter {
namespace {

constexpr std::size_t kRecentTurns = 120, kLowsInAnHour = 30;
constexpr std::int64_t kSurge = 400, kCreep = 50, kMany = 500;
/// About what a JVM has of its own when `main` begins.
constexpr std::int64_t kAtBirth = 40;
constexpr int kStartsInATurn = 20;
constexpr std::size_t kMostWorks = 32;
constexpr std::int64_t kLookedAt = 20;

std::int64_t CountAtStart(bool since_start) {
  const std::int64_t now = CountOwnThreads().value_or(0);
  return since_start ? std::min(now, kAtBirth) : now;
}

}  // namespace

std::optional<std::int64_t> ThreadTrend::Observe(std::int64_t threads) {
  recent_.push_back(threads);
  if (recent_.size() > kRecentTurns) recent_.pop_front();
  const std::int64_t low = std::ranges::min(recent_);
  if (++turns_ % kRecentTurns == 0) lows_.push_back(low);
  if (lows_.size() > kLowsInAnHour + 1) lows_.pop_front();
  reported_ = std::min(reported_, threads);
  // A step is no creep: each half of the hour must have had its part.
  const bool creeps =
      lows_.size() > kLowsInAnHour && threads > kMany && threads >= lows_.back() &&
      lows_.back() >= reported_ + kCreep &&
      std::min(lows_.back() - lows_[kLowsInAnHour / 2], lows_[kLowsInAnHour / 2] - lows_.front()) >= kCreep / 2;
  if (!creeps && threads < std::max(low, reported_) + kSurge) return std::nullopt;
  reported_ = threads;
  return threads - (creeps ? std::min(low, lows_.front()) : low);
}

bool ThreadTrend::IsRising() const {
  constexpr std::size_t kFewTurns = 5;
  return recent_.back() >= std::ranges::min(recent_) + kCreep &&
         recent_.back() > recent_[recent_.size() - std::min(recent_.size(), kFewTurns)];
}

ThreadInquiry::ThreadInquiry(const Scene& scene)
    : scene_(scene), at_start_(CountAtStart(scene.since_start)), trend_(at_start_) {}

void ThreadInquiry::Pursue(const Turn& turn) {
  const std::optional<std::int64_t> count = CountOwnThreads();
  if (!count) return;
  std::optional<std::int64_t> added;
  for (int i = 0; i < turn.skipped; ++i) added = std::max(added, trend_.Observe(trend_.latest()));
  added = std::max(added, trend_.Observe(*count));
  WatchStarts(trend_.IsRising());
  for (const Event& incident : turn.news) {
    if (RanOutOf(incident, "threads") && *count > at_start_ + kCreep) waiting_.insert(incident.sequence);
  }
  if (!added && waiting_.empty()) return;
  if (added) surge_ = added;
  const auto raise = [&] {
    if (added) waiting_.insert(scene_.Raise(ThreadGrowthEvent{*count, *added}));
  };
  // Any full collection leaves the room in doubt until the next turn.
  if (!threads_ && scene_.metrics.heap().IsFull()) return raise();
  const std::optional<std::int64_t> surge = std::exchange(surge_, std::nullopt);
  // Before the incident shows, so that it shows with them.
  try {
    if (surge || !suspects_ || turn.now - investigated_ > std::chrono::minutes(1)) {
      suspects_ = std::make_shared<const Suspects>(Investigate(turn.jni, *count, surge.value_or(*count - at_start_)));
      investigated_ = turn.now;
    }
  } catch (const std::exception&) {
    // The trend tells of it only once.
    raise();
    waiting_.clear();
    throw;
  }
  raise();
  for (const std::uint64_t sequence : std::exchange(waiting_, {})) {
    if (sequence != 0) scene_.metrics.casebook().Attach(sequence, suspects_);
  }
}

void ThreadInquiry::Drop(JNIEnv* /*env*/) {
  WatchStarts(false);
  // By the time that evidence is on again, the newest threads may be quite others.
  waiting_.clear();
  surge_.reset();
  suspects_.reset();
}

void ThreadInquiry::WatchStarts(bool watch) {
  starts_to_look_at_ = watch ? kStartsInATurn : 0;
  if (std::exchange(watches_starts_, watch) == watch) return;
  if (const std::unique_lock lock(mutex_, std::try_to_lock); lock && watch) first_tasks_.clear();
  scene_.jvmti->SetEventNotificationMode(watch ? JVMTI_ENABLE : JVMTI_DISABLE, JVMTI_EVENT_THREAD_START, nullptr);
}

void ThreadInquiry::OnStart(JNIEnv* env, jthread thread) {
  if (starts_to_look_at_.fetch_sub(1) <= 0) return;
  const std::string word = OwnThreadWord(scene_.jvmti), work = WorkOf(scene_.jvmti, env, thread);
  const std::scoped_lock lock(mutex_);
  if (IsOfTheJdk(work) || (first_tasks_.size() == kMostWorks && !first_tasks_.contains(word))) return;
  std::map<std::string, int>& works = first_tasks_[word];
  if (works.size() < kMostWorks || works.contains(work)) ++works[work];
}

Suspects ThreadInquiry::Investigate(Jni& jni, std::int64_t all, std::int64_t all_added) {
  if (!threads_) threads_.emplace(jni);
  // Ids rise, so the threads that were added are those with the highest.
  std::vector<ThreadId> ids;
  threads_->ForEach([&](jthread thread) { ids.push_back(threads_->Id(thread)); });
  const std::int64_t native = std::max<std::int64_t>(all - std::ssize(ids) - at_start_, 0), added = all_added - native;
  if (added <= native)
    return {{.kind = "native_threads", .text = "threads that native code has started", .facts = {{"threads", native}}}};
  std::ranges::sort(ids, std::greater{});
  const ThreadId oldest_added = added < std::ssize(ids) ? ids[added - 1] : 0;
  std::map<std::string, Group> groups;
  threads_->ForEach([&](jthread thread) {
    Group& group = groups[LeadingWord(threads_->Name(thread))];
    ++group.threads;
    if (threads_->Id(thread) < oldest_added) return;
    // A few of each large group, spread over it.
    if (++group.added % std::max<std::int64_t>(added / kLookedAt, 1) != 0) return;
    ++group.works[WorkOf(scene_.jvmti, jni.env(), thread)];
    // One that is running Java code may be slow to answer.
    jint state = JVMTI_THREAD_STATE_RUNNABLE;
    scene_.jvmti->GetThreadState(thread, &state);
    const bool is_still = (state & JVMTI_THREAD_STATE_RUNNABLE) == 0 || (state & JVMTI_THREAD_STATE_IN_NATIVE) != 0;
    if (is_still && scene_.can_walk_other_stacks()) group.stacks.push_back(StackOf(scene_.jvmti, jni.env(), thread));
  });
  Suspects suspects;
  for (const auto& [word, group] : Heaviest(groups, &Group::added)) {
    if (suspects.size() == kMostSuspects || group.added < std::max<std::int64_t>(added / 10, 1)) break;
    suspects.push_back(Describe(word, group));
  }
  return suspects;
}

Suspect ThreadInquiry::Describe(const std::string& word, const Group& group) {
  std::string work = group.works.empty() ? "" : Heaviest(group.works, std::identity{})[0].first;
  if (const std::scoped_lock lock(mutex_); IsOfTheJdk(work) && first_tasks_.contains(word)) {
    work = Heaviest(first_tasks_.at(word), std::identity{})[0].first;
  }
  Suspect suspect = SuspectAt("thread_group", "threads named " + word + (work.empty() ? "" : " that run " + work),
                              Commonest(group.stacks));
  suspect.facts = {{"thread", word}, {"threads", group.threads}, {"added", group.added}};
  if (!work.empty()) suspect.facts.emplace_back("work", work);
  return suspect;
}

}  // namespace jvm_exporter
