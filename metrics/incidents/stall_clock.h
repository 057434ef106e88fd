#pragma once

#include <atomic>
#include <chrono>
#include <optional>

namespace jvm_exporter {

/// How long the JVM has been stopped, measured as the time that one thread has spent waiting to get into it.
/// One thread writes; any may read.
class StallClock {
 public:
  using Clock = std::chrono::steady_clock;

  /// Shorter waits are ordinary scheduling and pauses, not stalls.
  static constexpr std::chrono::milliseconds kShortestStall{100};

  void Enter(Clock::time_point now) noexcept { entered_ = now; }
  void Leave() noexcept { entered_ = kRunning; }
  void Unwatch() noexcept { entered_ = kUnwatched; }

  /// Zero while the JVM runs; nothing while no thread watches it.
  [[nodiscard]] std::optional<Clock::duration> StalledFor(Clock::time_point now) const noexcept {
    const Clock::time_point entered = entered_;
    if (entered == kUnwatched) return std::nullopt;
    return entered != kRunning && now - entered >= kShortestStall ? now - entered : Clock::duration::zero();
  }

 private:
  static constexpr Clock::time_point kUnwatched = Clock::time_point::min();
  static constexpr Clock::time_point kRunning = Clock::time_point::max();

  std::atomic<Clock::time_point> entered_ = kUnwatched;
};

}  // namespace jvm_exporter
