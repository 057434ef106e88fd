#include "hooks/jvmti/pause_watcher.h"

#include <stdexcept>
#include <string>
#include <utility>

#include "hooks/hotspot/perf_heap.h"
#include "hooks/process/clocks.h"

namespace jvm_exporter {
namespace {

/// std::chrono's clocks are on a page of code of their own, which is cold in a pause.
[[gnu::hot, gnu::flatten]] std::chrono::nanoseconds Now(clockid_t clock) noexcept {
  return ReadClock(clock).value_or(std::chrono::nanoseconds());
}

}  // namespace

PauseWatcher::PauseWatcher(const HotSpot* hotspot, int jdk, JvmMetrics& metrics, bool since_start)
    : heap_(metrics.heap()), since_start_(since_start), unknown_(heap_.AddCollector("unknown", false)) {
  if (hotspot == nullptr) return;
  const PerfData* perf = hotspot->perf();
  if (const CollectorRules* rules = perf != nullptr ? RulesOf(*perf) : nullptr) namer_.emplace(*perf, *rules, heap_);
  PoolProbes& probes = probes_.emplace(*hotspot, metrics, namer_.has_value());
  try {
    amender_ = MakePauseAmender({*hotspot, jdk, heap_, probes, namer_.has_value()});
  } catch (const std::runtime_error& error) {
    probes.SetInexact(std::string(error.what()) + ", so the heap's usage at pauses is not exact");
  }
}

[[gnu::hot]] void PauseWatcher::OnStart() noexcept {
  heap_.Prefetch();
  started_ = Now(CLOCK_MONOTONIC);
  wall_at_start_ = WallTime(Now(CLOCK_REALTIME));
  if (namer_) namer_->Start();
  PoolLevels before;
  if (probes_) probes_->ReadAtStart(before);
  if (amender_) amender_->AtStart(before);
  heap_.BeginPause(before, wall_at_start_);
}

[[gnu::hot]] void PauseWatcher::OnFinish() noexcept {
  const auto started = std::exchange(started_, std::nullopt);
  if (!started) return;
  Pause pause{.collector = unknown_, .duration = Now(CLOCK_MONOTONIC) - *started};
  pause.end = wall_at_start_ + pause.duration;
  if (namer_ && !namer_->Finish(pause)) {
    heap_.CancelPause();
    return;
  }
  if (probes_) probes_->ReadAtFinish(pause.after, namer_ && namer_->RefreshesPerfData(pause));
  if (amender_) amender_->AtFinish(pause);
  heap_.EndPause(pause);
}

}  // namespace jvm_exporter
