#include "metrics/heap/cycle_growth.h"

#include <algorithm>

namespace jvm_exporter {

[[gnu::hot]] void CycleGrowth::ObservePause(Phase phase, Bytes before, Bytes after) noexcept {
  using enum Phase;
  const bool open = last_phase_ == kOpens || last_phase_ == kFollows || last_phase_ == kEvacuates;
  const Bytes rise = open && last_phase_ != kEvacuates ? std::max<Bytes>(before - after_last_pause_, 0) : 0;
  if (phase == kOpens || phase == kStartsOver) {
    cycles_ = {cycles_.begun + 1, 0, cycles_.latest};
  } else if (phase == kTakesOver) {
    // The JVM counts the cycle that it gave up, and this one too.
    cycles_ = {cycles_.begun + 1, open ? cycles_.latest + rise : 0, cycles_.latest + rise};
  } else {
    cycles_.latest += rise;
  }
  published_.Store(cycles_);
  last_phase_ = phase;
  after_last_pause_ = after;
}

Bytes CycleGrowth::OfLastEnded(std::int64_t ended) noexcept {
  const Cycles cycles = published_.Load().value_or(Cycles{});
  const std::int64_t lead = cycles.begun - ended;
  lead_at_rest_ = std::min(lead_at_rest_, lead);
  return lead > lead_at_rest_ ? cycles.previous : cycles.latest;
}

}  // namespace jvm_exporter
