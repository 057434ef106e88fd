#pragma once

#include <chrono>
#include <condition_variable>
#include <mutex>

namespace jvm_exporter {

/// Something that happens once. Unlike std::latch, it can be waited for with a deadline.
class Latch {
 public:
  void Open() {
    const std::scoped_lock lock(mutex_);
    open_ = true;
    opened_.notify_all();
  }

  [[nodiscard]] bool IsOpen() const {
    const std::scoped_lock lock(mutex_);
    return open_;
  }

  /// Returns whether it is open.
  bool WaitUntil(std::chrono::steady_clock::time_point deadline) const {
    std::unique_lock lock(mutex_);
    return opened_.wait_until(lock, deadline, [this] { return open_; });
  }

 private:
  mutable std::mutex mutex_;
  mutable std::condition_variable opened_;
  bool open_ = false;
};

}  // namespace jvm_exporter
