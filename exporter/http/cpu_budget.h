#pragma once

#include <algorithm>
#include <chrono>
#include <mutex>

namespace jvm_exporter {

/// Holds some work to one part in `parts` of a core, with room for a burst. Thread-safe.
class CpuBudget {
 public:
  using Clock = std::chrono::steady_clock;

  CpuBudget(int parts, Clock::duration burst) : parts_(parts), credit_(burst * parts) {}

  void Charge(Clock::duration cpu, Clock::time_point now = Clock::now()) {
    const std::scoped_lock lock(mutex_);
    paid_at_ = std::max(paid_at_, now) + cpu * parts_;
  }

  /// When more work may begin.
  [[nodiscard]] Clock::time_point opens() const {
    const std::scoped_lock lock(mutex_);
    return paid_at_ - credit_;
  }

 private:
  const int parts_;
  const Clock::duration credit_;
  mutable std::mutex mutex_;
  Clock::time_point paid_at_;
};

}  // namespace jvm_exporter
