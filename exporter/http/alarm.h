#pragma once

#include <sys/timerfd.h>

#include <algorithm>
#include <cerrno>
#include <chrono>
#include <mutex>
#include <system_error>

#include "hooks/source/descriptor.h"

namespace jvm_exporter {

/// A descriptor that becomes readable at the earliest time that anyone has asked for. Thread-safe.
class Alarm {
 public:
  using Clock = std::chrono::steady_clock;

  Alarm() : timer_(timerfd_create(CLOCK_MONOTONIC, TFD_CLOEXEC | TFD_NONBLOCK)) {
    if (!timer_) throw std::system_error(errno, std::generic_category(), "cannot start the HTTP server");
  }

  [[nodiscard]] int descriptor() const { return timer_.get(); }

  void RingBy(Clock::time_point time) {
    const std::scoped_lock lock(mutex_);
    if (time >= due_) return;
    due_ = time;
    Set(std::max<std::chrono::nanoseconds>(time - Clock::now(), std::chrono::nanoseconds(1)));
  }

  /// Forgets every time that was asked for.
  void Silence() {
    const std::scoped_lock lock(mutex_);
    due_ = Clock::time_point::max();
    Set({});
  }

 private:
  void Set(std::chrono::nanoseconds left) const {
    const itimerspec once{.it_value = {left.count() / std::nano::den, left.count() % std::nano::den}};
    timerfd_settime(timer_.get(), 0, &once, nullptr);
  }

  Descriptor timer_;
  std::mutex mutex_;
  Clock::time_point due_ = Clock::time_point::max();
};

}  // namespace jvm_exporter
