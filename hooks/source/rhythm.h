#pragma once

#include <chrono>
#include <functional>
#include <mutex>

#include "hooks/source/bell.h"

namespace jvm_exporter {

/// When a lane takes its turns: at each beat, unless the JVM is at rest. Then only for what cannot wait, and when a
/// scrape asks. Thread-safe.
class Rhythm {
 public:
  using Clock = std::chrono::steady_clock;

  /// Takes a turn, in which it reads all that is due if `in_full`, and otherwise only what cannot wait for a scrape.
  /// Returns when the next is needed at rest.
  using Turn = std::function<Clock::time_point(bool in_full)>;

  /// For how long a full turn serves scrapes.
  static constexpr std::chrono::seconds kFresh{1};
  /// Bounds the age of what a scrape finds in a JVM that has stopped.
  static constexpr std::chrono::seconds kLongestRest{45};

  explicit Rhythm(Clock::duration beat) : beat_(beat) {}

  /// The life of the lane's thread, until End. `between` has the time from a turn until the next beat. Native memory
  /// that has run out may come back, so it goes on after a std::bad_alloc.
  void Run(const Turn& turn, const std::function<void(Clock::time_point)>& between = nullptr);
  void End();

  void SetAtRest(bool at_rest);

  /// Has a full turn taken, unless one is fresh or the lane is at its beat.
  void Ask();
  /// Returns when the turn that was asked for is over, or `patience` after the asking.
  void AwaitAnswer(Clock::duration patience) const;

 private:
  /// Returns false at the end, and otherwise says whether the turn is to be in full.
  bool AwaitTurn(Clock::time_point next_beat, Clock::time_point needed, bool& in_full);

  const Clock::duration beat_;
  Bell changed_, answered_;
  mutable std::mutex mutex_;
  bool at_rest_ = false, is_asked_ = false, has_ended_ = false;
  Clock::time_point asked_at_, last_full_;
};

}  // namespace jvm_exporter
