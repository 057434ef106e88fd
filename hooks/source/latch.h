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

/// Something that happens once. Unlike std::latch, it can be waited for with a deadline.
///
/// It is a bare futex. Each wait for a condition variable ends in a wake-up call, for which the kernel looks through a
/// share of all the process's sleeping threads; and setting a std::promise allocates thread-local storage, which ends
/// the process if it fails.
class Latch {
 public:
  void Open() {
    if (open_.exchange(1) == 0) syscall(SYS_futex, &open_, FUTEX_WAKE_PRIVATE, INT_MAX);
  }

  [[nodiscard]] bool IsOpen() const { return open_ != 0; }

  /// Returns whether it is open.
  bool WaitUntil(std::chrono::steady_clock::time_point deadline) const {
    while (!IsOpen()) {
      const std::chrono::nanoseconds left = deadline - std::chrono::steady_clock::now();
      if (left.count() <= 0) return false;
      const timespec timeout{.tv_sec = left.count() / std::nano::den, .tv_nsec = left.count() % std::nano::den};
      syscall(SYS_futex, &open_, FUTEX_WAIT_PRIVATE, 0, &timeout);
    }
    return true;
  }

 private:
  std::atomic<std::uint32_t> open_ = 0;
};

}  // namespace jvm_exporter
