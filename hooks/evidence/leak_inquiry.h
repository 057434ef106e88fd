#pragma once

#include <atomic>
#include <cmath>
#include <map>
#include <memory>
#include <mutex>

#include "hooks/evidence/leak_finder.h"
#include "hooks/evidence/leak_schedule.h"

namespace jvm_exporter {

/// Gives the incidents of the heap the suspects that a LeakFinder has, for as long as the heap stays as full, and
/// raises `heap_growth`.
class LeakInquiry final : public Inquiry {
 public:
  /// `finder` is null where there is no way.
  LeakInquiry(const Scene& scene, std::unique_ptr<LeakFinder> finder) : scene_(scene), finder_(std::move(finder)) {}

  void Pursue(const Turn& turn) override;
  [[nodiscard]] Clock::time_point NextTurn() const override { return is_open_ ? kInASecond : kNoHurry; }
  void Drop(JNIEnv* env) override;

  /// Whether the heap has gone so far that the next turn should not wait. For any thread.
  [[nodiscard]] bool HeapMatters() const;

  /// On the thread that has run out of heap. By the next turn the application may have ended, or have let go.
  void OnOutOfMemory(JNIEnv* env, std::uint64_t sequence);

 private:
  // Each needs the lock.
  bool TakeNews(std::span<const Event> news, Bytes heap_max);
  void Consult(const LeakFinder::Look& look, Clock::time_point now);
  void RaiseGrowth(Bytes held, Bytes heap_max);
  void Close(JNIEnv* env, Clock::time_point now);

  Scene scene_;
  std::timed_mutex mutex_;
  std::unique_ptr<LeakFinder> finder_;
  LeakSchedule schedule_;
  std::atomic<bool> is_open_ = false;
  /// LeakSchedule::Calm, as of the last turn.
  std::atomic<double> calm_used_ = HUGE_VAL, calm_held_ = HUGE_VAL;
  std::optional<Clock::time_point> last_open_;
  GcEpoch old_collected_at_ = 0;
  /// The incidents that get the suspects, each with the level below which it is over.
  std::map<std::uint64_t, Bytes> incidents_;
  std::shared_ptr<const Suspects> suspects_;
  Bytes live_at_start_ = 0, most_held_ = 0;
  bool has_raised_ = false;
};

}  // namespace jvm_exporter
