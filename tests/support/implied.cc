#include "tests/support/implied.h"

#include <algorithm>
#include <limits>
#include <utility>

namespace jvm_exporter::test {
namespace {

using Kind = LoggedPause::Kind;

constexpr Range kAnything{0, std::numeric_limits<double>::max()};

Range Lower(Range one, Range other) { return {std::min(one.low, other.low), std::min(one.high, other.high)}; }
Range Higher(Range one, Range other) { return {std::max(one.low, other.low), std::max(one.high, other.high)}; }

bool Says(const LoggedCollection& collection, const std::string& text) {
  return collection.text.find(text) != std::string::npos;
}

/// The fewest and the most times that a figure can have risen above the limit.
Range Rises(const std::vector<Range>& figures, double limit) {
  Range rises;
  bool surely_below = true;
  bool maybe_below = true;
  for (const Range& figure : figures) {
    if (figure.low > limit && std::exchange(surely_below, false)) ++rises.low;
    if (figure.high <= limit) surely_below = true;
    const bool maybe_rises = maybe_below && figure.high > limit;
    if (maybe_rises) ++rises.high;
    maybe_below = !maybe_rises && figure.low <= limit;
  }
  return rises;
}

}  // namespace

bool ImpliedPause::Is(Kind kind) const { return std::ranges::count(collections, kind, &LoggedCollection::kind) != 0; }

bool ImpliedPause::Mentions(const std::string& text) const {
  return std::ranges::any_of(collections, [&](const LoggedCollection& one) { return Says(one, text); });
}

std::vector<ImpliedPause> PausesOf(const Runtime& runtime, const HeapLog& log) {
  const bool one_for_each_safepoint = runtime.gc != Gc::kG1 && runtime.jdk.version <= 21;
  std::vector<ImpliedPause> pauses;
  std::vector<LoggedCollection> unseen;
  for (const LoggedCollection& collection : log.collections) {
    // JDK 8's Remark of a cycle that a full collection has aborted has no phases, does nothing and calls no hook.
    if (Says(collection, "[GC remark, ")) continue;
    if (Says(collection, "[GC cleanup")) {
      unseen.push_back(collection);
    } else if (one_for_each_safepoint && !pauses.empty() &&
               pauses.back().collections[0].safepoint == collection.safepoint) {
      pauses.back().collections.push_back(collection);
    } else {
      pauses.push_back({std::exchange(unseen, {}), {collection}});
    }
  }
  return pauses;
}

Implied::Implied(const Runtime& runtime, double region_size, std::span<const ImpliedPause> pauses)
    : runtime_(runtime), region_size_(region_size) {
  if (runtime.gc == Gc::kG1 && runtime.jdk.version == 8) promoted_.reset();
  for (const ImpliedPause& pause : pauses) {
    for (const LoggedCollection& collection : pause.unseen) Add(collection, true);
    for (const LoggedCollection& collection : pause.collections) Add(collection, pause.collections.size() == 1);
  }
  // A sample may have seen them grow since.
  heap_.push_back({heap_.empty() ? 0 : heap_.back().low, kAnything.high});
  old_.push_back({old_.empty() ? 0 : old_.back().low, kAnything.high});
}

void Implied::Add(const LoggedCollection& collection, bool alone) {
  const Range last_heap = heap_.empty() ? Range{} : heap_.back();
  const Range heap_before = collection.before.heap.value_or(Range{last_heap.low, kAnything.high});
  const Range heap_after = collection.after.heap.value_or(heap_before);
  const Range freed = collection.after.heap ? heap_before - heap_after : Range{};
  // The old pool does not shrink between pauses, and in G1's Remark and Cleanup nothing else does.
  const double last_old = old_.empty() ? 0 : old_.back().low;
  const Range old_before = collection.before.old.value_or(Range{last_old, heap_before.high});
  const Range old_after = collection.after.old.value_or(old_before - NotNegative(freed));

  heap_.insert(heap_.end(), {heap_before, heap_after});
  old_.push_back(old_before);
  if (runtime_.gc != Gc::kG1 && runtime_.gc != Gc::kParallel && collection.kind == Kind::kFull) {
    // This may have been a young collection too, which is not logged apart.
    old_.push_back({old_before.low, heap_before.high});
  }
  old_.push_back(old_after);
  freed_ = freed_ + (Says(collection, "[GC cleanup") ? Range{0, freed.high} : freed);
  most_freed_ = Higher(most_freed_, freed_);
  FollowOldPool(collection, old_after);

  if (!promoted_) return;
  if (collection.old_regions_gained) {
    const double gained =
        collection.kind == Kind::kYoung ? std::max(*collection.old_regions_gained, 0) * region_size_ : 0;
    // Whenever old regions are freed, the next that is promoted goes into a region that is partly full.
    const bool is_plain = collection.kind == Kind::kYoung && !Says(collection, "(Mixed)");
    promoted_ = *promoted_ + Range{gained * 0.95, gained}.Widened(is_plain ? 0 : region_size_);
  } else if (collection.kind == Kind::kYoung && alone) {
    promoted_ = *promoted_ + NotNegative(old_after - old_before);
  }
}

/// As docs/configuration.md has it.
void Implied::FollowOldPool(const LoggedCollection& collection, Range old) {
  const bool is_remark = Says(collection, "Pause Remark") || Says(collection, "[GC remark");
  if (Says(collection, "[GC cleanup")) return;
  if (window_) window_ = Lower(*window_, old);
  if (live_) live_ = Lower(*live_, old);
  if (collection.kind == Kind::kFull) {
    live_ = window_ = old;
  } else if (is_remark && !cycle_was_aborted_) {
    if (window_) live_ = window_;
    window_ = Range{kAnything.high, kAnything.high};
  }
  if (collection.kind != Kind::kPhase) cycle_was_aborted_ = collection.kind == Kind::kFull;
  if (live_) left_.push_back(*live_);
}

Range Implied::Crossings(const Limit& limit) const {
  return Rises(limit.kind != "usage" ? left_ : limit.pool == "old" ? old_ : heap_, limit.mib * kMiB);
}

}  // namespace jvm_exporter::test
