#include "hooks/jvmti/stillness.h"

#include <exception>
#include <string_view>

namespace jvm_exporter {
namespace {

/// The canary has four turns a second, and the sampler would have had one.
constexpr unsigned kTurnsInALook = 4;
/// Time for the sampler to have two turns after a change, as some inquiries need.
constexpr int kTurnsUntilRest = 11;

/// Metaspace grows with the first two, and the code cache with the third.
constexpr std::string_view kCounts[] = {"java.cls.loadedClasses", "java.cls.sharedLoadedClasses",
                                        "sun.ci.totalCompiles", "java.threads.started", "java.threads.live"};

std::uint64_t Mix(std::uint64_t hash, std::uint64_t value) { return (hash ^ value) * 0x100000001b3; }

}  // namespace

void Stillness::Watch(const HotSpot* hotspot, const PoolProbes* probes, const EventStore& events) {
  perf_ = hotspot != nullptr ? hotspot->perf() : nullptr;
  if (perf_ != nullptr) safepoints_ = perf_->FindLong("sun.rt.safepoints");
  counts_.reserve(std::size(kCounts));
  probes_ = probes;
  events_ = &events;
}

bool Stillness::LookForSafepoints() {
  if (!safepoints_) return true;
  // HotSpot counts one before it stops any thread.
  const std::int64_t count = safepoints_->Long();
  const bool is_new = std::exchange(seen_safepoints_, count) != count;
  if (is_new) Disturb();
  // So the canary may have got through just ahead of the one that it saw last time.
  return std::exchange(saw_new_safepoint_, is_new) || is_new;
}

void Stillness::LookAround(std::uint64_t errand) {
  if (std::exchange(seen_errand_, errand) != errand) Disturb();
  if (turns_++ % kTurnsInALook == 0) {
    const std::optional<std::uint64_t> signs = ReadSigns();
    if (std::exchange(seen_signs_, signs) != signs || !signs) Disturb();
  }
  const std::scoped_lock lock(mutex_);
  if (still_turns_ == kTurnsUntilRest) return;
  if (++still_turns_ == kTurnsUntilRest) on_change_(true);
}

// JDK 8 starts its compilers, and makes their counter, after the agent.
bool Stillness::FindCounts() noexcept try {
  while (counts_.size() < std::size(kCounts)) {
    const std::optional<PerfValue> count = perf_->FindLong(kCounts[counts_.size()]);
    if (!count) return false;
    counts_.push_back(*count);
  }
  return true;
} catch (const std::exception&) {
  return false;
}

std::optional<std::uint64_t> Stillness::ReadSigns() {
  PoolLevels levels;
  if (!safepoints_ || probes_ == nullptr || !probes_->ReadWholeHeap(levels, memory_) || !FindCounts())
    return std::nullopt;
  std::uint64_t signs = events_->incident_count();
  for (const PerfValue& count : counts_) signs = Mix(signs, static_cast<std::uint64_t>(count.Long()));
  for (const std::optional<Level>& level : levels) {
    if (level) signs = Mix(Mix(signs, level->used), level->committed);
  }
  return signs;
}

void Stillness::Disturb() {
  const std::scoped_lock lock(mutex_);
  if (std::exchange(still_turns_, 0) == kTurnsUntilRest) on_change_(false);
}

}  // namespace jvm_exporter
