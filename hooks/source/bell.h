#pragma once

#include <linux/futex.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <atomic>
#include <chrono>
#include <climits>
#include <cstdint>
#include <ctime>

namespace jvm_exporter {

/// Wakes threads that wait for a change. Take its count, look for the change, and then wait with that count.
///
/// It is a bare futex. Each wait for a condition variable ends in a wake-up call, for which the kernel looks through a
/// share of all the process's sleeping threads; and setting a std::promise allocates thread-local storage, which ends
/// the process if it fails.
class Bell {
 public:
  using Count = std::uint32_t;

  void Ring() {
    ++rings_;
    syscall(SYS_futex, &rings_, FUTEX_WAKE_PRIVATE, INT_MAX);
  }

  [[nodiscard]] Count count() const { return rings_; }

  /// Returns whether it has rung since it had that count.
  bool Await(Count count, std::chrono::steady_clock::time_point deadline) const {
    while (rings_ == count) {
      const std::chrono::nanoseconds left = deadline - std::chrono::steady_clock::now();
      if (left.count() <= 0) return false;
      const timespec timeout{.tv_sec = left.count() / std::nano::den, .tv_nsec = left.count() % std::nano::den};
      syscall(SYS_futex, &rings_, FUTEX_WAIT_PRIVATE, count, &timeout);
    }
    return true;
  }

 private:
  std::atomic<Count> rings_ = 0;
};

}  // namespace jvm_exporter
