#include "hooks/jvmti/stillness.h"

#include <algorithm>
#include <cstdlib>
#include <exception>
#include <string_view>

namespace jvm_exporter {
namespace {

/// The canary has four turns a second, and the sampler would have had one.
constexpr unsigned kTurnsInALook = 4;
/// Time for the sampler to have two turns after a change, as some inquiries need.
constexpr int kTurnsUntilRest = 11;
/// HotSpot counts a safepoint before it stops any thread, so the canary may get through just ahead of one that it saw.
constexpr int kWaryTurns = 2;

/// Each count, and by how much it must move to be a sign. Metaspace grows with the first two, and the code cache by
/// some kilobytes with the third; near a limit, MemorySource lets no one stand in. Threads are looked into from 50
/// more.
constexpr std::pair<std::string_view, std::int64_t> kCounts[] = {{"java.cls.loadedClasses", 1},
                                                                 {"java.cls.sharedLoadedClasses", 1},
                                                                 {"sun.ci.totalCompiles", 128},
                                                                 {"java.threads.live", 10}};

template <typename T>
bool Changes(T& seen, T now) {
  return std::exchange(seen, now) != now;
}

}  // namespace

void Stillness::Watch(const HotSpot* hotspot, PoolProbes* probes) {
  perf_ = hotspot != nullptr ? hotspot->perf() : nullptr;
  if (perf_ != nullptr) safepoints_ = perf_->FindLong("sun.rt.safepoints");
  counts_.reserve(std::size(kCounts));
  lookout_.Watch(probes);
}

Stillness::Stops Stillness::CountStops() const {
  // In this order, so that a pause in between counts as one that is not over.
  const std::uint64_t young = heap_.young_pauses();
  const GcEpoch epoch = heap_.epoch();
  const std::int64_t safepoints = safepoints_->Long();
  return {safepoints, safepoints - static_cast<std::int64_t>(young), epoch - 2 * young};
}

bool Stillness::LookForSafepoints() {
  if (!safepoints_) return true;
  const Stops now = CountStops();
  const std::optional<Stops> seen = std::exchange(seen_stops_, now);
  const std::scoped_lock lock(mutex_);
  if (!seen || seen->other_safepoints != now.other_safepoints || seen->other_epochs != now.other_epochs)
    wary_turns_ = kWaryTurns;
  Announce();
  return wary_turns_ > 0;
}

void Stillness::LookAround(std::uint64_t errand) {
  if (!safepoints_) return;
  // A young pause that the canary has waited out must not hide the next safepoint by its end.
  const Stops now = CountStops();
  if (now.safepoints == seen_stops_->safepoints) {
    seen_stops_ = now;
  } else {
    seen_stops_.reset();
  }
  bool has_changed = Changes(seen_errand_, errand);
  has_changed |= Changes(seen_pauses_, now.other_epochs / 2);
  if (turns_++ % kTurnsInALook == 0) {
    has_changed |= lookout_.Look(!IsChanging());
    has_changed |= LookAtCounts();
  }
  const std::scoped_lock lock(mutex_);
  still_turns_ = has_changed ? 0 : std::min(still_turns_ + 1, kTurnsUntilRest);
  wary_turns_ = std::max(wary_turns_ - 1, 0);
  Announce();
}

// JDK 8 starts its compilers, and makes their counter, after the agent.
bool Stillness::FindCounts() noexcept try {
  while (counts_.size() < std::size(kCounts)) {
    const auto [name, step] = kCounts[counts_.size()];
    const std::optional<PerfValue> count = perf_->FindLong(name);
    if (!count) return false;
    counts_.push_back({*count, step});
  }
  return true;
} catch (const std::exception&) {
  return false;
}

bool Stillness::LookAtCounts() {
  bool has_changed = !FindCounts();
  has_changed |= Changes(seen_incidents_, heap_.events().incident_count());
  for (Count& count : counts_) {
    const std::int64_t now = count.value.Long();
    if (std::abs(now - count.seen) >= count.step) has_changed |= Changes(count.seen, now);
  }
  return has_changed;
}

void Stillness::Disturb() {
  const std::scoped_lock lock(mutex_);
  still_turns_ = 0;
  Announce();
}

bool Stillness::IsChanging() const {
  const std::scoped_lock lock(mutex_);
  return stir_ == Stir::kChange;
}

void Stillness::Announce() {
  const Stir unless_changing = wary_turns_ > 0 ? Stir::kSafepoint : Stir::kNone;
  if (Changes(stir_, still_turns_ < kTurnsUntilRest ? Stir::kChange : unless_changing)) on_stir_(stir_);
}

}  // namespace jvm_exporter
