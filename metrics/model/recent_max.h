#pragma once

#include <algorithm>
#include <array>
#include <atomic>
#include <chrono>
#include <cstdint>

#include "metrics/model/units.h"

namespace jvm_exporter {

/// Raises `target` to `value` if it is lower. Lock-free.
template <typename T>
void RaiseTo(std::atomic<T>& target, T value) noexcept {
  T seen = target.load(std::memory_order_relaxed);
  while (seen < value && !target.compare_exchange_weak(seen, value)) {
  }
}

/// The largest value of this clock minute and the one before. Reading resets nothing, so scrapers do not disturb each
/// other. Lock-free for any number of writers.
class RecentMax {
 public:
  /// Values are capped at 2^44 - 1: 16 TiB, or 200 days in microseconds.
  void Observe(std::int64_t value, WallTime now) noexcept {
    const std::uint64_t minute = Minute(now);
    const std::uint64_t capped = std::min(static_cast<std::uint64_t>(std::max<std::int64_t>(value, 0)), kValueMask);
    const std::uint64_t packed = minute << kValueBits | capped;
    std::atomic<std::uint64_t>& slot = slots_[minute % 2];
    std::uint64_t seen = slot.load(std::memory_order_relaxed);
    while ((seen >> kValueBits != minute || seen < packed) && !slot.compare_exchange_weak(seen, packed)) {
    }
  }

  /// 0 if nothing was observed in that time.
  [[nodiscard]] std::int64_t Get(WallTime now) const noexcept {
    std::uint64_t largest = 0;
    for (const std::uint64_t minute : {Minute(now), Minute(now - std::chrono::minutes(1))}) {
      const std::uint64_t packed = slots_[minute % 2];
      if (packed >> kValueBits == minute) largest = std::max(largest, packed & kValueMask);
    }
    return static_cast<std::int64_t>(largest);
  }

 private:
  static constexpr int kValueBits = 44;
  static constexpr std::uint64_t kValueMask = (std::uint64_t{1} << kValueBits) - 1;

  /// The minute's number, cut to the bits that a slot has left.
  static std::uint64_t Minute(WallTime time) noexcept {
    const auto minutes = std::chrono::floor<std::chrono::minutes>(time).time_since_epoch().count();
    return static_cast<std::uint64_t>(minutes) << kValueBits >> kValueBits;
  }

  std::array<std::atomic<std::uint64_t>, 2> slots_{};
};

}  // namespace jvm_exporter
