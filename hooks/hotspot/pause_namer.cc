#include "hooks/hotspot/pause_namer.h"

#include <algorithm>
#include <utility>

#include "hooks/hotspot/perf_heap.h"

namespace jvm_exporter {
namespace {

constexpr Cause kAllocationFailure("Allocation Failure");
constexpr Cause kG1ConcurrentCycle("G1 Concurrent Cycle");

/// Parallel gives "Ergonomics" for a full collection that it chose to make when an allocation had failed.
constexpr Cause kCausedByFailedAllocation[] = {kAllocationFailure, Cause("G1 Evacuation Pause"),
                                               Cause("G1 Compaction Pause"), Cause("Ergonomics")};

}  // namespace

PauseNamer::PauseNamer(const PerfData& perf, const CollectorRules& rules, HeapModel& heap)
    : rules_(rules), cause_(perf.FindText("sun.gc.cause")), last_cause_(perf.FindText("sun.gc.lastCause")) {
  for (const PauseRule& rule : rules.pauses) {
    const std::optional<PerfValue> invocations = perf.FindLong(CollectorCounter(rule.counter, "invocations"));
    if (invocations.has_value() == (rule.counted == Counted::kNever)) continue;
    candidates_.push_back(
        {&rule, heap.AddCollector(rule.gc, true), invocations, invocations ? invocations->Long() : 0});
  }
}

[[gnu::hot]] void PauseNamer::Start() noexcept {
  for (Candidate& candidate : candidates_) {
    if (candidate.rule->counted == Counted::kInPause) candidate.seen = candidate.invocations->Long();
  }
}

[[gnu::hot]] bool PauseNamer::Finish(Pause& pause) noexcept {
  const Candidate* found = nullptr;
  for (Candidate& candidate : candidates_) {
    const std::int64_t now = candidate.invocations ? candidate.invocations->Long() : candidate.seen + 1;
    if (std::exchange(candidate.seen, now) != now && found == nullptr) found = &candidate;
  }
  if (found == nullptr) return false;

  pause.collector = found->collector;
  pause.reach = found->rule->reach;
  pause.cause = pause.reach == Reach::kRemark ? kG1ConcurrentCycle : ReadCause();
  pause.compactions = pause.reach == Reach::kFull ? 1 : 0;
  pause.allocation_failures = static_cast<int>(std::ranges::count(kCausedByFailedAllocation, pause.cause));
  if (pause.cause == kAllocationFailure && pause.reach != Reach::kYoung && rules_.outrun_cause != Cause()) {
    pause.cause = rules_.outrun_cause;
  }
  pause.reach = FollowG1Cycle(pause.reach, found->invocations.has_value());
  return true;
}

[[gnu::hot]] Reach PauseNamer::FollowG1Cycle(Reach reach, bool cleanup_is_seen) noexcept {
  // A full collection aborts the cycle, but a Remark or Cleanup that was already queued still pauses, and does nothing.
  // Only a young pause starts another cycle.
  if (reach == Reach::kFull) cycle_ = G1Cycle::kAborted;
  if (reach == Reach::kYoung && cycle_ == G1Cycle::kAborted) cycle_ = G1Cycle::kBeforeRemark;
  if (reach != Reach::kRemark) return reach;
  if (cycle_ == G1Cycle::kAborted) return Reach::kNone;

  // Remark and Cleanup share a counter, and take turns. Should we ever be out of step, the window between every second
  // one still spans a cycle's mixed pauses.
  const bool is_remark = cycle_ == G1Cycle::kBeforeRemark;
  cycle_ = is_remark && cleanup_is_seen ? G1Cycle::kBeforeCleanup : G1Cycle::kBeforeRemark;
  return is_remark ? Reach::kRemark : Reach::kNone;
}

[[gnu::hot]] bool PauseNamer::RefreshesPerfData(const Pause& pause) const noexcept {
  return pause.reach == Reach::kYoung || pause.reach == Reach::kFull || rules_.fresh_until_jdk == kNeverFresh;
}

[[gnu::hot]] Cause PauseNamer::ReadCause() const noexcept {
  if (!cause_ || !last_cause_) return {};
  // Some collectors have moved on to "No GC" by the end of the pause.
  const std::string_view cause = cause_->Text();
  return Cause(cause == "No GC" ? last_cause_->Text() : cause);
}

}  // namespace jvm_exporter
