#pragma once

#include <atomic>
#include <chrono>
#include <condition_variable>
#include <cstdint>
#include <deque>
#include <memory>
#include <mutex>
#include <optional>
#include <string>

#include "hooks/mbeans/survey.h"
#include "metrics/jvm/jvm_metrics.h"

namespace jvm_exporter {

/// The application lane: it reads the MBeans when a scrape asks, and sleeps otherwise. It has no thread until a file
/// wants MBeans. Thread-safe, and never destroyed once it has one.
class MBeans final : public Scrapeable {
 public:
  struct Settings {
    MBeanOptions options;
    SeriesTable::Options naming;

    bool operator==(const Settings&) const = default;
  };

  /// `metrics` must outlive it.
  explicit MBeans(JvmMetrics& metrics) : metrics_(metrics) {}

  void Configure(Settings settings);
  /// Null unless MBeans are read.
  [[nodiscard]] std::shared_ptr<const Settings> settings() const;

  /// Starts the lane if it is wanted and has not started. For one attached thread.
  void StartIfWanted(Jni& jni);
  /// At the JVM's end.
  void End();

  /// The values of a pass that began after the call. In a stall, or after 5 s, those of the last
  /// pass; null if none.
  std::shared_ptr<const Prepared> Read();
  /// From then on nobody waits for a pass, not even those who are waiting already.
  void StopWaitingAt(std::chrono::steady_clock::time_point time) { last_moment_ = time; }
  /// What the rules make of each value whose text has `filter` in it. Nothing in a stall, or after 30 s.
  std::optional<std::string> Explain(std::string filter);

  /// How the last pass went.
  [[nodiscard]] Costs costs() const;
  void AddTo(Snapshot& out) const override;

 private:
  using Clock = std::chrono::steady_clock;

  struct Question {
    std::string filter;
    std::optional<std::string> answer{};
    bool is_done = false;
  };

  void Run(Jni& jni);
  /// Does a pass, for the question if there is one.
  void Turn(Jni& jni, const std::shared_ptr<const Settings>& settings, Question* question);
  void RequireRoom(Jni& jni);
  /// Both need the lock.
  [[nodiscard]] bool IsDue() const;
  void Await(std::unique_lock<std::mutex>& lock, Clock::time_point deadline, const std::function<bool()>& is_done);

  JvmMetrics& metrics_;
  const Clock::time_point made_ = Clock::now();
  std::atomic<Clock::time_point> last_moment_ = Clock::time_point::max();
  Crew crew_;
  Feed feed_{"mbeans"};
  bool has_thread_ = false;

  // The lane's own.
  Failures failures_;
  HungBeans hung_;
  std::shared_ptr<const Settings> surveyed_;
  std::optional<Survey> survey_;

  mutable std::mutex mutex_;
  std::condition_variable asked_, answered_;
  std::shared_ptr<const Settings> settings_;
  std::uint64_t passes_wanted_ = 0, passes_begun_ = 0, passes_done_ = 0;
  std::optional<Clock::time_point> busy_since_;
  std::deque<std::shared_ptr<Question>> questions_;
  std::shared_ptr<const Prepared> values_;
  std::shared_ptr<const Snapshot> health_;
  Costs costs_;
  bool has_ended_ = false;
};

}  // namespace jvm_exporter
