// G1 updates the sizes of its pools only when it takes a new region, so between two collections they are wrong by up to
// a few regions, of up to 512 MiB each. The regions themselves are right.

#include <algorithm>
#include <cstdlib>
#include <optional>
#include <string_view>
#include <utility>

#include "hooks/hotspot/g1_cycle.h"
#include "hooks/hotspot/g1_heap.h"
#include "hooks/hotspot/pause_amender.h"
#include "hooks/hotspot/vm_operation.h"

namespace jvm_exporter {
namespace {

/// How many regions G1's sizes can be off by.
constexpr Bytes kMostRegionsOff = 3;
/// Until then G1 counts young regions whole, and takes what they lack off the old pool.
constexpr int kLastJdkToCountWholeRegions = 12;
constexpr int kDisagreementsToGiveUp = 3;

/// The heap at the start or the end of a pause.
struct Moment {
  Generations pools;
  G1Sets::Counts regions;
  Bytes eden, survivor, old;
  /// Whether the three have been made to add up to what is in the regions.
  bool added_up = false;

  [[nodiscard]] Bytes heap() const { return eden + survivor + old; }

  void WriteTo(PoolLevels& levels) const noexcept {
    for (const auto& [pool, used] : {std::pair{pools.eden, eden}, {pools.survivor, survivor}, {pools.old, old}}) {
      levels[pool] = Level{used, std::max(used, levels[pool].value_or(Level{}).committed)};
    }
  }
};

class G1Pauses final : public PauseAmender {
 public:
  G1Pauses(const Parts& parts, const HeapFields& fields)
      : parts_(parts), sets_(fields), table_(fields), region_(sets_.region_size()) {
    parts.heap.SetSampleMargin({kMostRegionsOff * region_, counts_whole_regions() ? 2 * region_ : 0});
  }

  [[gnu::hot, gnu::flatten]] void AtStart(PoolLevels& before) noexcept override {
    start_ = Look(before);
    if (!start_) return;
    if (counts_whole_regions() && last_end_) GiveBackToOld(*start_, *last_end_);
    AddUp(*start_);
    start_->WriteTo(before);
    follows_at_once_ = last_end_ && start_->eden == 0 && start_->heap() == last_end_->heap();
    if (!sees_cleanup() && last_end_) DoubtAroundCleanup(*last_end_, *start_);
  }

  [[gnu::hot, gnu::flatten]] void AtFinish(Pause& pause) noexcept override {
    last_end_ = Look(pause.after);
    if (!last_end_ || !start_) return;
    Moment& end = *last_end_;
    const bool collected =
        parts_.pauses_are_named ? pause.reach == Reach::kYoung || pause.reach == Reach::kFull : Name(pause, end);
    if (!collected) {
      TakeFreedOffOld(*start_, end);
    } else if (counts_whole_regions() && end.old == 0) {
      // The old pool has had less than what the survivors' regions lack.
      AddUp(end);
    }
    end.WriteTo(pause.after);
    pause.promoted = Promoted(*start_, end);
  }

 private:
  [[nodiscard]] bool counts_whole_regions() const { return parts_.jdk <= kLastJdkToCountWholeRegions; }
  [[nodiscard]] bool sees_cleanup() const { return parts_.jdk > 8; }

  std::optional<Moment> Look(const PoolLevels& levels) noexcept {
    const std::optional<Generations> pools = parts_.probes.generations();
    const std::optional<G1Sets::Counts> regions = pools ? sets_.Read() : std::nullopt;
    if (!pools || !regions) return std::nullopt;
    const std::optional<Level>&eden = levels[pools->eden], &survivor = levels[pools->survivor],
          &old = levels[pools->old];
    if (!eden || !survivor || !old) return std::nullopt;
    return Moment{*pools, *regions, eden->used, survivor->used, old->used};
  }

  /// For want of PerfData: sets the reach of a Remark or a full pause, and returns whether it was a collection.
  bool Name(Pause& pause, const Moment& end) noexcept {
    const std::string_view name = operation_.Name();
    if (name.starts_with("G1PauseRemark")) pause.reach = Reach::kRemark;
    // The older JDKs have one name for Remark and Cleanup.
    const bool is_either = name.starts_with("CGC_Operation") || name.starts_with("G1Concurrent");
    if (is_either) pause.reach = cycle_.Follow(Reach::kRemark, sees_cleanup());
    if (is_either || name.starts_with("G1Pause") || end.eden != 0) return false;

    // Since JDK 9, the operation for a failed allocation makes a young collection, and at once a full one if it must.
    const bool is_young = name.empty() || name.starts_with("G1IncCollection") || name.starts_with("G1TryInitiate") ||
                          (name.starts_with("G1CollectForAllocation") && parts_.jdk > 8 && !follows_at_once_);
    if (!is_young && end.survivor == 0) pause.reach = Reach::kFull;
    cycle_.Follow(pause.reach == Reach::kFull ? Reach::kFull : Reach::kYoung, sees_cleanup());
    return true;
  }

  /// What the regions hold, if that is anywhere near what G1 says.
  std::optional<Bytes> InRegions(Bytes roughly) noexcept {
    if (disagreements_ == kDisagreementsToGiveUp) return std::nullopt;
    const std::optional<Bytes> used = table_.Used();
    const bool agrees = used && *used >= 0 && std::abs(*used - roughly) <= (kMostRegionsOff + 1) * region_;
    disagreements_ = agrees ? 0 : disagreements_ + 1;
    return agrees ? used : std::nullopt;
  }

  /// Between pauses the old pool grows by humongous objects alone, and lacks at most the regions that eden is filling.
  void GiveBackToOld(Moment& now, const Moment& last) const noexcept {
    const Bytes booked_to_eden = std::min(now.eden, (sees_cleanup() ? 2 : 1) * region_);
    const Bytes at_most = last.old + (now.regions.humongous - last.regions.humongous) * region_;
    const Bytes missing = std::clamp<Bytes>(at_most - now.old, 0, booked_to_eden);
    now.old += missing;
    now.eden -= missing;
  }

  void AddUp(Moment& now) noexcept {
    const std::optional<Bytes> used = InRegions(now.heap());
    if (!used) {
      const Bytes error = kMostRegionsOff * region_;
      parts_.heap.Doubt(HeapModel::kHeap, now.heap() - error, now.heap() + error);
      parts_.heap.Doubt(now.pools.eden, now.eden - error, now.eden + error);
      return;
    }
    now.old = std::clamp<Bytes>(*used - now.survivor, 0, now.old);
    now.survivor = std::min(now.survivor, *used);
    now.eden = *used - now.survivor - now.old;
    now.added_up = true;
  }

  /// Remark and Cleanup free regions of the old pool, and do nothing else.
  void TakeFreedOffOld(const Moment& start, Moment& end) noexcept {
    const Bytes regions = start.regions.old + start.regions.humongous - end.regions.old - end.regions.humongous;
    const std::optional<Bytes> used = !start.added_up ? std::nullopt
                                      : regions == 0  ? start.heap()
                                                      : InRegions(end.heap());
    if (!used) return;
    end.eden = start.eden;
    end.old = std::max<Bytes>(*used - start.eden - start.survivor, 0);
    end.survivor = std::max<Bytes>(*used - end.eden - end.old, 0);
  }

  /// A young pause also frees the humongous objects that nothing refers to.
  [[nodiscard]] Bytes Promoted(const Moment& start, const Moment& end) const noexcept {
    const Bytes in_new_regions = (end.regions.old - start.regions.old) * region_;
    if (counts_whole_regions()) return in_new_regions;
    const Bytes growth = end.old - start.old + (start.regions.humongous - end.regions.humongous) * region_;
    // G1 may not have counted the objects from the class data archive before its first pause.
    return start.old == 0 ? std::min(growth, in_new_regions) : growth;
  }

  /// If regions have gone since the last pause, there is no telling how much was allocated before that, and after.
  void DoubtAroundCleanup(const Moment& last, const Moment& now) const noexcept {
    const auto gone = [&](std::int64_t G1Sets::Counts::* set) {
      return std::max<Bytes>(last.regions.*set - now.regions.*set, 0) * region_;
    };
    const Bytes freed = gone(&G1Sets::Counts::old) + gone(&G1Sets::Counts::humongous);
    if (freed == 0) return;
    const auto doubt = [&](PoolId pool, Bytes from, Bytes to) {
      parts_.heap.Doubt(pool, from - freed, std::min(from, to));
      parts_.heap.Doubt(pool, std::max(from, to), to + freed);
    };
    doubt(HeapModel::kHeap, last.heap(), now.heap());
    if (now.regions.humongous != last.regions.humongous) doubt(now.pools.old, last.old, now.old);
  }

  Parts parts_;
  G1Sets sets_;
  G1RegionTable table_;
  Bytes region_;
  VmOperation operation_;
  G1Cycle cycle_;
  int disagreements_ = 0;
  /// Whether nothing was allocated between the last pause and this one.
  bool follows_at_once_ = false;
  std::optional<Moment> start_, last_end_;
};

}  // namespace

std::unique_ptr<PauseAmender> AmendG1(const PauseAmender::Parts& parts) {
  return std::make_unique<G1Pauses>(parts, HeapFields(parts.hotspot.structs()));
}

}  // namespace jvm_exporter
