#pragma once

#include <chrono>
#include <optional>

namespace jvm_exporter {

/// Decides when a leak is looked for. Levels are shares of the heap's max. It is asked once a second, unless
/// the heap is calm.
class LeakSchedule {
 public:
  using Clock = std::chrono::steady_clock;

  static constexpr double kFirstMark = 0.65;
  static constexpr std::chrono::seconds kLongestWindow{60};

  struct Heap {
    double used = 0;
    /// What the last collection left.
    double held = 0;
    /// Whether an incident has just come, and whether one is waiting for its cause.
    bool has_news = false, has_incident = false;
    /// What the last collection found, if it was not asked for a while and so may have missed that.
    double before = 0;
  };

  struct Calm {
    double used = 0, held = 0;
  };

  /// A window opens at an incident, or when the heap holds more than ever and over kFirstMark, so that old garbage
  /// which comes and goes opens none. A rest follows, which doubles until it is nine times the window.
  bool IsOpen(const Heap& heap, Clock::time_point now);

  /// Up to these levels the heap opens no window, and has not grown by enough to say more of how much survives.
  [[nodiscard]] Calm calm() const;

  /// What had grown has been let go: ends the window, and watches for growth from kFirstMark again.
  void StartOver(Clock::time_point now);

 private:
  /// What a collection would leave now, if as much survives as did the last time. They can be far apart.
  double Estimate(const Heap& heap);
  void Close(Clock::time_point now);

  double mark_ = kFirstMark;
  double held_ = 0, peak_ = 0, survival_ = 0;
  bool is_wanted_ = false;
  int windows_ = 0;
  std::optional<Clock::time_point> opened_;
  Clock::time_point last_high_, closed_, rested_;
};

}  // namespace jvm_exporter
