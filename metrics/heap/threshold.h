#pragma once

#include <atomic>
#include <cstdint>
#include <optional>

#include "metrics/heap/records.h"

namespace jvm_exporter {

/// How far off a figure may be.
struct Margin {
  Bytes too_low = 0;
  Bytes too_high = 0;
};

/// Tells when a pool's usage rises above a limit. It re-arms once usage is seen at or below the limit.
/// Lock-free for any number of threads.
class Threshold {
 public:
  /// With no limit, observations are ignored.
  void SetLimit(std::optional<Bytes> limit) noexcept { limit_ = limit.value_or(kUndefined); }

  /// Returns whether this observation is a new crossing. One from an earlier epoch than the latest is ignored: a sample
  /// read before a collection and applied after it would otherwise count the same spike again. So is one that may be on
  /// either side of the limit. Safe inside a GC pause.
  bool Observe(Bytes used, GcEpoch epoch, Margin margin = {}) noexcept {
    const Bytes limit = limit_;
    if (limit == kUndefined || (used - margin.too_high <= limit && used + margin.too_low > limit)) return false;
    const std::uint64_t next = epoch << 1 | (used > limit ? kExceeded : 0);
    std::uint64_t seen = state_;
    do {
      if (seen >> 1 > epoch) return false;
    } while (!state_.compare_exchange_weak(seen, next));
    return used > limit && (seen & kExceeded) == 0;
  }

  [[nodiscard]] std::optional<Bytes> limit() const noexcept {
    const Bytes limit = limit_;
    return limit == kUndefined ? std::nullopt : std::optional(limit);
  }
  [[nodiscard]] bool exceeded() const noexcept { return (state_ & kExceeded) != 0; }

 private:
  static constexpr std::uint64_t kExceeded = 1;

  std::atomic<Bytes> limit_ = kUndefined;
  /// The latest epoch seen, above one bit for whether the limit was exceeded then.
  std::atomic<std::uint64_t> state_ = 0;
};

}  // namespace jvm_exporter
