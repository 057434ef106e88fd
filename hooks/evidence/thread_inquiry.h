#pragma once

#include <atomic>
#include <deque>
#include <map>
#include <memory>
#include <mutex>
#include <set>
#include <string>

#include "hooks/evidence/inquiry.h"
#include "hooks/management/java_threads.h"

namespace jvm_exporter {

/// Tells, from a count each second, when threads have grown by too many.
class ThreadTrend {
 public:
  /// `at_start` is the count before the first.
  explicit ThreadTrend(std::int64_t at_start) : recent_{at_start} {}

  /// How many have been added, if that is an incident: 400 in two minutes, or 50 in an hour to over 500.
  std::optional<std::int64_t> Observe(std::int64_t threads);
  [[nodiscard]] std::int64_t latest() const { return recent_.back(); }
  /// Whether there may soon be one.
  [[nodiscard]] bool IsRising() const;

 private:
  /// Each second's count, and each two minutes' lowest.
  std::deque<std::int64_t> recent_, lows_;
  std::size_t turns_ = 0;
  std::int64_t reported_ = 0;
};

/// Raises `thread_growth`, and names the groups that the newest threads belong to.
class ThreadInquiry final : public Inquiry {
 public:
  explicit ThreadInquiry(const Scene& scene);

  void Pursue(const Turn& turn) override;
  [[nodiscard]] Clock::time_point NextTurn() const override { return watches_starts_ ? kInASecond : kNoHurry; }
  void Drop(JNIEnv* env) override;

  /// From ThreadStart, which is on only while threads are growing. It is the one time that a pool's worker shows its
  /// task.
  void OnStart(JNIEnv* env, jthread thread);

 private:
  struct Group {
    std::int64_t threads = 0, added = 0;
    std::map<std::string, int> works;
    std::vector<Stack> stacks;
  };

  void WatchStarts(bool watch);
  Suspects Investigate(Jni& jni, std::int64_t all, std::int64_t all_added);
  Suspect Describe(const std::string& word, const Group& group);

  Scene scene_;
  std::int64_t at_start_;
  ThreadTrend trend_;
  /// Incidents that have no suspects yet, and the threads that the last surge among them added.
  std::set<std::uint64_t> waiting_;
  std::optional<std::int64_t> surge_;
  std::shared_ptr<const Suspects> suspects_;
  Clock::time_point investigated_;
  std::optional<JavaThreads> threads_;
  bool watches_starts_ = false;
  std::atomic<int> starts_to_look_at_ = 0;
  std::mutex mutex_;
  /// By the leading word of a thread's name.
  std::map<std::string, std::map<std::string, int>> first_tasks_;
};

}  // namespace jvm_exporter
