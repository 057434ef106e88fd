#include "metrics/heap/metaspace_footprint.h"

#include <algorithm>

namespace jvm_exporter {
namespace {

/// Bytes taken for each that is used, by a loader with one empty class.
constexpr Bytes kMostWaste = 16;
/// The JVM commits up to this much at a time.
constexpr Bytes kCommitStep = Bytes{1} << 20;

}  // namespace

[[gnu::hot]] Bytes MetaspaceFootprint::Observe(Level level, GcEpoch epoch) noexcept {
  if (!busy_.test_and_set(std::memory_order_acquire)) {
    if (epoch >= epoch_) {
      const auto estimate = [&] { return full_.committed + kMostWaste * (level.used - full_.used); };
      const Bytes more_used = level.used - last_.used;
      const Bytes more_committed = level.committed - last_.committed;
      // If much more was committed than that usage explains, classes have also been unloaded since.
      const bool ran_out =
          more_committed > 0 && more_used >= 0 && more_committed <= kMostWaste * more_used + kCommitStep;
      if (ran_out || estimate() > level.committed) full_ = level;
      footprint_ = estimate();
      last_ = level;
      epoch_ = epoch;
    }
    busy_.clear(std::memory_order_release);
  }
  return std::max(std::min(footprint_.load(), level.committed), level.used);
}

}  // namespace jvm_exporter
