// Until JDK 22, one pause of Serial, Parallel or CMS can hold a young collection and a full one, and it ends only after
// the allocation that failed has been made.

#include <algorithm>
#include <cstdint>
#include <optional>
#include <utility>

#include "hooks/hotspot/pause_amender.h"
#include "hooks/hotspot/perf_heap.h"

namespace jvm_exporter {
namespace {

constexpr int kLastJdkToAllocateInPauses = 22;

/// One of PerfData's counters, which this JVM may lack.
class Watched {
 public:
  Watched(const PerfData* perf, std::string_view name)
      : value_(perf != nullptr ? perf->FindLong(name) : std::nullopt) {}

  [[nodiscard]] std::int64_t Now() const noexcept { return value_ ? value_->Long() : 0; }
  void Mark() noexcept { marked_ = Now(); }
  [[nodiscard]] std::int64_t Rise() const noexcept { return Now() - marked_; }
  /// Its value, if that has changed since Mark.
  [[nodiscard]] std::optional<std::int64_t> News() const noexcept {
    const std::int64_t now = Now();
    return now != marked_ ? std::optional(now) : std::nullopt;
  }

 private:
  std::optional<PerfValue> value_;
  std::int64_t marked_ = 0;
};

Bytes UsedIn(const PoolLevels& levels, PoolId pool) { return levels[pool].value_or(Level{}).used; }

class TwoGenerationPauses final : public PauseAmender {
 public:
  explicit TwoGenerationPauses(const Parts& parts)
      : parts_(parts),
        young_collections_(parts.hotspot.perf(), CollectorCounter(0, "invocations")),
        promoted_(parts.hotspot.perf(), "sun.gc.policy.promoted"),
        survived_(parts.hotspot.perf(), "sun.gc.policy.survived") {}

  [[gnu::hot]] void AtStart(PoolLevels& before) noexcept override {
    young_collections_.Mark();
    promoted_.Mark();
    pools_ = parts_.probes.generations();
    if (!pools_) return;
    old_before_ = before[pools_->old];
    young_before_ = UsedIn(before, pools_->eden) + UsedIn(before, pools_->survivor);
  }

  [[gnu::hot]] void AtFinish(Pause& pause) noexcept override {
    if (!pools_) return;
    const Generations pools = *pools_;
    if (!parts_.pauses_are_named) return Blur(pause, pools);
    if (pause.reach == Reach::kNone) return;
    TakeOutTheAllocation(pause, pools);
    if (pause.reach == Reach::kFull && young_collections_.Rise() > 0) TestBetweenCollections(pause, pools);
  }

 private:
  /// PerfData was brought up to date between the collection and the allocation.
  void TakeOutTheAllocation(Pause& pause, Generations pools) const noexcept {
    // The survivor space takes one only if the others cannot.
    for (const PoolId pool : {pools.old, pools.eden, pools.survivor}) {
      std::optional<Level>& level = pause.after[pool];
      const std::optional<Level> left = parts_.probes.ReadPerfData(pool);
      if (!level || !left || left->used >= level->used) continue;
      pause.served = {pool, *level};
      level = left;
      return;
    }
  }

  /// The old pool was at its fullest after the young collection. Only Parallel says what that left, if there was one
  /// and it succeeded.
  void TestBetweenCollections(const Pause& pause, Generations pools) const noexcept {
    if (!old_before_) return;
    const std::optional<Bytes> promoted = promoted_.News();
    if (!promoted || young_collections_.Rise() > 1) return DoubtThePeak(pause, pools, old_before_->used);
    PoolLevels between = pause.after;
    for (const auto& [pool, used] : {std::pair{pools.eden, Bytes{0}},
                                     {pools.survivor, survived_.Now()},
                                     {pools.old, old_before_->used + *promoted}}) {
      between[pool] = Level{used, std::max(used, between[pool].value_or(Level{}).committed)};
    }
    parts_.heap.ObserveInPause(Reach::kNone, between, pause.end);
  }

  /// A young collection pads what it copies. If it finds no room, it leaves its copies beside the originals.
  void DoubtThePeak(const Pause& pause, Generations pools, Bytes old_before) const noexcept {
    const Bytes heap_before = old_before + young_before_;
    const Bytes padded = heap_before + young_before_ / 8;
    const bool may_have_failed = padded > parts_.heap.pool(pools.old).limits().max;
    parts_.heap.Doubt(pools.old, std::max(old_before, UsedIn(pause.after, pools.old)), padded);
    parts_.heap.Doubt(HeapModel::kHeap, heap_before, may_have_failed ? heap_before + young_before_ : padded);
  }

  /// Without PerfData, any pause may have been all of this, and usage may have been anything before the allocation.
  void Blur(Pause& pause, Generations pools) const noexcept {
    pause.after_is_blurred = true;
    if (!old_before_) return;
    DoubtThePeak(pause, pools, old_before_->used);
    const Bytes old_after = UsedIn(pause.after, pools.old);
    const Bytes young_after = UsedIn(pause.after, pools.eden) + UsedIn(pause.after, pools.survivor);
    parts_.heap.Doubt(pools.old, 0, std::min(old_before_->used, old_after));
    parts_.heap.Doubt(pools.eden, 0, std::min(young_before_, UsedIn(pause.after, pools.eden)));
    parts_.heap.Doubt(HeapModel::kHeap, 0, std::min(old_before_->used + young_before_, old_after + young_after));
  }

  Parts parts_;
  Watched young_collections_;
  Watched promoted_;
  Watched survived_;
  std::optional<Generations> pools_;
  std::optional<Level> old_before_;
  Bytes young_before_ = 0;
};

}  // namespace

std::unique_ptr<PauseAmender> AmendTwoGenerations(const PauseAmender::Parts& parts) {
  return parts.jdk <= kLastJdkToAllocateInPauses ? std::make_unique<TwoGenerationPauses>(parts) : nullptr;
}

}  // namespace jvm_exporter
