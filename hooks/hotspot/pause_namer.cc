#include "hooks/hotspot/pause_namer.h"

#include <algorithm>
#include <string_view>
#include <utility>

#include "hooks/hotspot/perf_heap.h"

namespace jvm_exporter {
namespace {

constexpr Cause kAllocationFailure("Allocation Failure");
constexpr Cause kG1ConcurrentCycle("G1 Concurrent Cycle");

/// Parallel gives "Ergonomics" for a full collection that it chose to make when an allocation had failed.
constexpr Cause kCausedByFailedAllocation[] = {kAllocationFailure, Cause("G1 Evacuation Pause"),
                                               Cause("G1 Compaction Pause"), Cause("Ergonomics")};

/// JDK 25 has the second but lacks its name, and so gives the third.
constexpr std::string_view kShenandoahAllocationFailures[] = {"Allocation Failure During Evacuation",
                                                              "Humongous Allocation Failure", "unknown GCCause"};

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
  pause.reach = cycle_.Follow(pause.reach, found->invocations.has_value());
  return true;
}

[[gnu::hot]] bool PauseNamer::RefreshesPerfData(const Pause& pause) const noexcept {
  return pause.reach == Reach::kYoung || pause.reach == Reach::kFull || rules_.fresh_until_jdk == kNeverFresh;
}

[[gnu::hot]] Cause PauseNamer::ReadCause() const noexcept {
  if (!cause_ || !last_cause_) return {};
  // Some collectors have moved on to "No GC" by the end of the pause.
  const std::string_view now = cause_->Text();
  const std::string_view cause = now == "No GC" ? last_cause_->Text() : now;
  return std::ranges::count(kShenandoahAllocationFailures, cause) != 0 ? kAllocationFailure : Cause(cause);
}

}  // namespace jvm_exporter
