#include "hooks/openj9/verbose_work.h"

#include <algorithm>
#include <array>
#include <span>
#include <utility>

#include "metrics/catalog/openj9.h"
#include "metrics/catalog/runtime.h"
#include "metrics/heap/records.h"

namespace jvm_exporter {
namespace {

// The JVM's own words. Any other becomes "other", so that no log can add series without bound.
constexpr auto kPhases = std::to_array<std::string_view>({"mark", "sweep", "compact", "scavenge", "classunload",
                                                          "copy forward", "mark increment", "global mark", "trace",
                                                          "tracing", "rs-scan", "card-cleaning", "syncgc"});
constexpr auto kSpaces = std::to_array<std::string_view>({"nursery", "tenure", "eden", "total heap", "default"});
constexpr auto kActions =
    std::to_array<std::string_view>({"expand", "contract", "loa expand", "loa contract", "release free pages"});

std::string_view Bounded(std::string_view word, std::span<const std::string_view> known) {
  return std::ranges::find(known, word) != known.end() ? word : "other";
}

void Add(Registry& registry, const Family& family, LabelValues labels, std::optional<std::int64_t> amount) {
  if (amount) registry.AddCounter(family, labels).Increment(static_cast<double>(*amount));
}

void Add(Registry& registry, const Family& family, LabelValues labels, std::optional<std::chrono::nanoseconds> time) {
  if (time) registry.AddCounter(family, labels).Increment(Seconds(*time));
}

}  // namespace

VerboseWork::VerboseWork(Registry& registry) : registry_(registry) {
  for (const Family* counter :
       {&family::kSafepoints, &family::kSafepointSyncTime, &family::kSafepointTime, &family::kGcAllocationFailureBytes,
        &family::kGcUnsatisfiedAllocations, &family::kGcConcurrentCycles, &family::kGcConcurrentAborts,
        &family::kGcConcurrentHalts, &family::kGcPercolations}) {
    registry_.AddCounter(*counter);
  }
}

void VerboseWork::Count(const Stanza& stanza) {
  using enum Stanza::Kind;
  const Element& top = stanza.top();
  switch (stanza.kind) {
    case kExclusiveStart: {
      const Element response = stanza.Find("response-info");
      Add(registry_, family::kSafepointIdleTime, {}, response.Duration("idlems"));
      return Add(registry_, family::kSafepointHaltedThreads, {}, response.Number("threads"));
    }
    case kAfStart:
      unsatisfied_counted_ = false;
      return Add(registry_, family::kGcAllocationFailureBytes, {}, top.Number("totalBytesRequested"));
    case kAllocationUnsatisfied:
      return CountUnsatisfied();
    case kAfEnd:
      if (top.Text("success") == "false") CountUnsatisfied();
      return;
    case kGcOp:
      return CountPhases(stanza, family::kGcPhaseTime);
    case kConcurrentEnd:
      return CountPhases(stanza, family::kGcConcurrentPhaseTime);
    case kCycleStart:
      // The balanced policy's concurrent marking has no kickoff.
      if (top.Text("type") != "global mark phase") return;
      [[fallthrough]];
    case kConcurrentKickoff:
      return Add(registry_, family::kGcConcurrentCycles, {}, 1);
    case kConcurrentAborted:
      return Add(registry_, family::kGcConcurrentAborts, {}, 1);
    case kConcurrentHalted:
      return Add(registry_, family::kGcConcurrentHalts, {}, 1);
    case kPercolateCollect:
      return Add(registry_, family::kGcPercolations, {}, 1);
    case kHeapResize:
      return CountResize(top);
    default:
      return;
  }
}

void VerboseWork::CountSafepoint(std::chrono::nanoseconds sync, std::chrono::nanoseconds pause) {
  Add(registry_, family::kSafepoints, {}, 1);
  Add(registry_, family::kSafepointSyncTime, {}, sync);
  Add(registry_, family::kSafepointTime, {}, sync + pause);
}

void VerboseWork::CountThreads(std::string_view gc, const Element& gc_end) {
  Add(registry_, family::kGcThreadStallTime, {gc}, gc_end.Duration("stalltimems"));
  if (const auto active = gc_end.Number("activeThreads")) {
    registry_.AddGauge(family::kGcActiveThreads, {gc}).Set(static_cast<double>(*active));
  }
}

void VerboseWork::CountPhases(const Stanza& stanza, const Family& family) {
  for (const Element& element : stanza.elements) {
    if (element.name() == "heap-resize") CountResize(element);
    if (element.name() != "gc-op") continue;
    Add(registry_, family, {Bounded(element.Text("type"), kPhases)}, element.Duration("timems"));
  }
}

void VerboseWork::CountResize(const Element& resize) {
  const LabelValues labels = {Bounded(resize.Text("space"), kSpaces), Bounded(resize.Text("type"), kActions)};
  Add(registry_, family::kGcHeapResizes, labels, resize.Number("count").value_or(1));
  Add(registry_, family::kGcHeapResizeBytes, labels, resize.Number("amount"));
}

void VerboseWork::CountUnsatisfied() {
  if (!std::exchange(unsatisfied_counted_, true)) Add(registry_, family::kGcUnsatisfiedAllocations, {}, 1);
}

}  // namespace jvm_exporter
