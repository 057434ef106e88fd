#pragma once

#include <cstdint>
#include <limits>

#include "metrics/heap/records.h"
#include "metrics/model/seq_lock.h"

namespace jvm_exporter {

/// What the application allocated during a cycle of ZGC or Shenandoah. The JVM's figure for the end of a cycle includes
/// that, although the cycle has not looked at it. It is the heap's rise from each of the cycle's pauses to the next, so
/// it is a lower bound: nothing is seen while the collector moves objects, nor after the last pause.
class CycleGrowth {
 public:
  /// For the thread of pauses, with the heap's usage at the start and the end of one. Safe inside a GC pause.
  void ObservePause(Phase phase, Bytes before, Bytes after) noexcept;

  /// The growth during the last cycle that has ended, given how many have by the JVM's count. For one other thread,
  /// which must also ask at some time when no cycle is running: that shows how the JVM's count and ours are related.
  Bytes OfLastEnded(std::int64_t ended) noexcept;

 private:
  struct Cycles {
    std::int64_t begun = 0;
    Bytes latest = 0;
    Bytes previous = 0;
  };

  SeqLock<Cycles> published_;
  Cycles cycles_;
  Phase last_phase_ = Phase::kCloses;
  Bytes after_last_pause_ = 0;
  /// The least that our count has been ahead of the JVM's.
  std::int64_t lead_at_rest_ = std::numeric_limits<std::int64_t>::max();
};

}  // namespace jvm_exporter
