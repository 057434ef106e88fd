#include "hooks/openj9/verbose_events.h"

#include <algorithm>
#include <utility>

#include "metrics/catalog/openj9.h"

namespace jvm_exporter {
namespace {

using std::chrono::nanoseconds;

constexpr Cause kAllocationFailure("Allocation Failure");
constexpr Cause kSystemGc("System.gc()");
constexpr Cause kConcurrentGc("Concurrent GC");

/// A heartbeat covers a second by default, and a quantum takes milliseconds.
constexpr std::int64_t kMostQuanta = 10'000;

}  // namespace

VerboseEvents::VerboseEvents(JvmMetrics& metrics, VerboseGcOrigin origin)
    : metrics_(metrics),
      heap_(metrics.heap()),
      origin_(origin),
      feed_(metrics.AddFeed("verbose_gc")),
      malformed_(metrics.registry().AddCounter(family::kVerboseGcMalformed)),
      pools_(heap_, origin),
      collectors_(heap_) {}

void VerboseEvents::OnStanza(const Stanza& stanza) {
  // The format before Java 6 R2.6 has this stanza, without attributes, and no other in common with ours.
  if (stanza.kind == Stanza::Kind::kInitialized && stanza.top().Text("id").empty()) return;
  if (!work_) work_.emplace(metrics_.registry());
  unpublished_ = true;
  if (Follow(stanza)) {
    work_->Count(stanza);
  } else {
    OnMalformed();
  }
}

void VerboseEvents::Publish() {
  if (std::exchange(unpublished_, false)) feed_.Refresh(collectors_);
}

bool VerboseEvents::Follow(const Stanza& stanza) {
  using enum Stanza::Kind;
  const Element& top = stanza.top();
  switch (stanza.kind) {
    case kInitialized:
      pools_.ReadLimits(stanza);
      break;
    case kExclusiveStart:
      AbandonPause();
      pause_.sync = stanza.Find("response-info").Duration("timems").value_or(nanoseconds());
      break;
    case kAfStart:
      ++allocation_failures_;
      pause_.cause = kAllocationFailure;
      break;
    case kSysStart:
      // The JVM has reasons of its own too, such as being idle or out of native memory. Old versions give none.
      if (top.Text("reason").empty() || top.Text("reason").starts_with("explicit")) pause_.cause = kSystemGc;
      break;
    case kConcurrentFinal:
      if (pause_.cause == Cause()) pause_.cause = kConcurrentGc;
      break;
    case kAllocationStats:
      heap_.SetAllocated(allocated_ += top.Number("totalBytes").value_or(0));
      break;
    case kGcStart:
      StartCollection(stanza);
      break;
    case kGcOp:
      return ReadOperation(stanza);
    case kGcEnd:
      return EndCollection(stanza);
    case kCycleEnd:
      if (metronome_) ++collectors_.OfType("global").collections;
      break;
    case kExclusiveEnd:
      if (!top.Duration("durationms")) return false;
      SetTime(stanza);
      EndPause(*top.Duration("durationms"));
      break;
    default:
      break;
  }
  return true;
}

void VerboseEvents::StartCollection(const Stanza& gc_start) {
  metronome_ = false;
  ReportCollected();
  SetTime(gc_start);
  // From here on the JVM's own count is shown, not the heap's growth, which takes in all that was there before the log.
  heap_.SetAllocated(allocated_);
  const PoolLevels before = pools_.ReadLevels(gc_start);
  if (std::exchange(pause_.begun, true)) {
    heap_.ObserveInPause(Reach::kNone, before, time_);
  } else {
    heap_.BeginPause(before, time_);
  }
}

bool VerboseEvents::EndCollection(const Stanza& gc_end) {
  const std::optional<nanoseconds> duration = gc_end.top().Duration("durationms");
  if (!duration) return false;
  ReportCollected();
  SetTime(gc_end);
  if (!std::exchange(pause_.begun, true)) heap_.BeginPause({}, time_);
  VerboseCollectors::Tally& collector = collectors_.OfType(gc_end.top().Text("type"));
  // A concurrent scavenge writes this after each of its two pauses, and has collected nothing after the first.
  const bool goes_on = collector.reach == Reach::kYoung && VerbosePools::IsEvacuating(gc_end);
  if (!goes_on) ++collector.collections;
  collector.time += *duration;
  work_->CountThreads(collector.name, gc_end.top());
  VerboseCollectors::Tally step = collector;
  if (goes_on) step.reach = Reach::kNone;
  if (!pause_.collector || step.reach >= pause_.collector->reach) pause_.collector = step;
  pause_.collected = {step.reach, pools_.ReadLevels(gc_end)};
  return true;
}

void VerboseEvents::ReportCollected() {
  if (pause_.collected) heap_.ObserveInPause(pause_.collected->reach, pause_.collected->after, time_);
  pause_.collected.reset();
}

void VerboseEvents::AbandonPause() {
  ReportCollected();
  if (pause_.begun) heap_.CancelPause();
  pause_ = {};
}

void VerboseEvents::EndPause(nanoseconds duration) {
  if (!pause_.collector) pause_.collector = collectors_.OfType("other");
  if (!pause_.begun) heap_.BeginPause({}, time_);
  const OpenPause pause = std::exchange(pause_, {});
  heap_.EndPause({.collector = pause.collector->id,
                  .cause = pause.cause,
                  .reach = pause.collector->reach,
                  .duration = duration,
                  .end = time_,
                  .after = pause.collected ? pause.collected->after : PoolLevels{},
                  .allocation_failures = std::exchange(allocation_failures_, 0),
                  .compactions = std::exchange(compactions_, 0)});
  work_->CountSafepoint(pause.sync, duration);
}

bool VerboseEvents::ReadOperation(const Stanza& gc_op) {
  const std::string_view type = gc_op.top().Text("type");
  if (type == "heartbeat") return ReadHeartbeat(gc_op);
  const std::optional<nanoseconds> duration = gc_op.top().Duration("timems");
  if (!duration) return false;
  // Without a count, the compaction was prevented.
  if (gc_op.Find("compact-info").Number("movecount")) ++compactions_;
  if (type != "syncgc") return true;

  const Element info = gc_op.Find("syncgc-info");
  AbandonPause();
  SetTime(gc_op);
  pause_.sync = info.Duration("exclusiveaccessTimeMs").value_or(nanoseconds());
  if (info.Text("reason") == "system GC") pause_.cause = kSystemGc;
  if (info.Text("reason") == "out of memory") {
    pause_.cause = kAllocationFailure;
    ++allocation_failures_;
  }
  EndMetronomePause(Reach::kFull, *duration);
  return true;
}

/// Metronome writes only a summary of its quanta. Their count, their sum and the longest are kept.
bool VerboseEvents::ReadHeartbeat(const Stanza& gc_op) {
  const Element quanta = gc_op.Find("quanta");
  const std::int64_t count = quanta.Number("quantumCount").value_or(0);
  const std::optional<nanoseconds> mean = quanta.Duration("meanTimeMs");
  const std::optional<nanoseconds> longest = quanta.Duration("maxTimeMs");
  if (count == 0 || count > kMostQuanta || !mean || !longest || *mean > std::chrono::minutes(1)) return false;
  const nanoseconds sync = gc_op.Find("exclusiveaccess-info").Duration("meanTimeMs").value_or(nanoseconds());
  const nanoseconds others = std::max(*mean * count - *longest, nanoseconds());
  AbandonPause();
  SetTime(gc_op);
  for (std::int64_t i = 0; i < count; ++i) {
    pause_.sync = sync;
    pause_.cause = kConcurrentGc;
    EndMetronomePause(Reach::kNone, i == 0 ? *longest : others / (count - 1));
  }
  return true;
}

void VerboseEvents::EndMetronomePause(Reach reach, nanoseconds duration) {
  metronome_ = true;
  VerboseCollectors::Tally& collector = collectors_.OfType("global");
  collector.time += duration;
  pause_.collector = collector;
  pause_.collector->reach = reach;
  EndPause(duration);
}

void VerboseEvents::SetTime(const Stanza& stanza) {
  const bool logged = origin_ == VerboseGcOrigin::kFile;
  time_ = logged ? clock_.Read(stanza.top().Text("timestamp")) : std::chrono::system_clock::now();
}

}  // namespace jvm_exporter
