#pragma once

#include <cstdint>

#include "metrics/heap/records.h"

namespace jvm_exporter {

/// Tells G1's Remark from its Cleanup, which look alike, by following the cycle through its pauses.
class G1Cycle {
 public:
  /// Takes kRemark for either. Returns `reach`, but kNone for one that is not the Remark of a live cycle.
  Reach Follow(Reach reach, bool cleanup_is_seen) noexcept {
    // A full collection aborts the cycle, but a Remark or Cleanup that was already queued still pauses, and does
    // nothing. Only a young pause starts another cycle.
    if (reach == Reach::kFull) state_ = State::kAborted;
    if (reach == Reach::kYoung && state_ == State::kAborted) state_ = State::kBeforeRemark;
    if (reach != Reach::kRemark) return reach;
    if (state_ == State::kAborted) return Reach::kNone;

    // The two take turns. Should we ever be out of step, the window between every second one still spans a cycle's
    // mixed pauses.
    const bool is_remark = state_ == State::kBeforeRemark;
    state_ = is_remark && cleanup_is_seen ? State::kBeforeCleanup : State::kBeforeRemark;
    return is_remark ? Reach::kRemark : Reach::kNone;
  }

 private:
  enum class State : std::uint8_t { kBeforeRemark, kBeforeCleanup, kAborted };

  State state_ = State::kBeforeRemark;
};

}  // namespace jvm_exporter
