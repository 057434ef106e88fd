#pragma once

#include <atomic>

#include "metrics/heap/records.h"

namespace jvm_exporter {

/// How much of Metaspace its classes take up, which is what its limit applies to.
///
/// Each class loader gets whole chunks, so small ones fill the limit with a fraction of it used. That makes committed
/// memory the measure. But before JDK 16 the chunks of unloaded classes stay committed, free for others, and later some
/// do. So when usage falls, the footprint is taken to fall by as much as the most wasteful loaders would give back, and
/// to rise again likewise. It is the committed size again as soon as the JVM has to commit more.
class MetaspaceFootprint {
 public:
  /// Returns the footprint, which is between `level`'s two sizes. Lock-free for any number of threads: it learns
  /// nothing from an observation that is out of date, or that comes while another is being made.
  Bytes Observe(Level level, GcEpoch epoch) noexcept;
  [[nodiscard]] Bytes latest() const noexcept { return footprint_; }

 private:
  std::atomic_flag busy_;
  std::atomic<Bytes> footprint_ = 0;
  GcEpoch epoch_ = 0;
  Level last_;
  /// The latest level at which all that was committed was taken.
  Level full_;
};

}  // namespace jvm_exporter
