#pragma once

#include <atomic>
#include <cstdint>
#include <functional>
#include <memory>
#include <mutex>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "metrics/heap/byte_totals.h"
#include "metrics/heap/collector_state.h"
#include "metrics/heap/cycle_growth.h"
#include "metrics/heap/heap_room.h"
#include "metrics/heap/pool_state.h"
#include "metrics/heap/records.h"
#include "metrics/heap/threshold_spec.h"
#include "metrics/incidents/event_store.h"
#include "metrics/model/append_only.h"
#include "metrics/model/registry.h"

namespace jvm_exporter {

/// When a collector frees memory.
enum class Freeing : std::uint8_t { kInPauses, kConcurrently, kNever };

/// Derives one JVM's peaks, crossings, pause statistics and byte totals from plain records.
///
/// Threads report at once, and none waits for another or for a scrape to do so. One calls BeginPause and EndPause. Each
/// pool has one that calls Observe and Withdraw for it, and the heap's also calls JudgeRoom. All that is `noexcept` is
/// safe inside a GC pause.
class HeapModel final : public Scrapeable {
 public:
  /// The totals. The heap and the code cache are summed from their pools when a record has all of those; a record may
  /// also give a total itself. Only SetLimits gives the heap its max.
  static constexpr PoolId kHeap = 0;
  static constexpr PoolId kNonHeap = 1;
  static constexpr PoolId kCodeCache = 2;

  static constexpr std::size_t kEventCapacity = 512;

  explicit HeapModel(std::vector<ThresholdSpec> thresholds, std::size_t event_capacity = kEventCapacity,
                     Watched watched = Watched::kClosely);

  /// May be called at any time. A threshold that has not changed keeps its count.
  void SetThresholds(std::vector<ThresholdSpec> thresholds);

  /// Call it before SetLimits. The default is kInPauses.
  void SetFreeing(Freeing freeing) noexcept { freeing_ = freeing; }
  [[nodiscard]] Freeing freeing() const noexcept { return freeing_; }
  /// Likewise; see HeapShape.
  void SetKeepsGarbage() noexcept { keeps_garbage_ = true; }

  /// Each returns the existing id for a name that it has been given before. Add all heap pools before reporting on any.
  PoolId AddPool(std::string_view name, Role role);
  CollectorId AddCollector(std::string_view name, bool pauses);

  /// A pool's thresholds come into force with its first limits, even if those are empty.
  void SetLimits(PoolId pool, Limits limits);
  void SetExactness(PoolId pool, Exactness exactness) { pools_[pool].thresholds().SetExactness(exactness); }

  /// How far off the heap and its pools can be in a sample; the old pool is never too high. Thresholds that are that
  /// close are left to the next pause. Call it before there are samples.
  void SetSampleMargin(Margin margin) noexcept { sample_margin_ = margin; }

  /// For pauses that are reported later than they happen: `report` brings the model up to date. It is set once, may be
  /// called by any thread, and must neither throw nor call into the JVM.
  void SetBacklog(std::function<void()> report);
  /// Call it before a scrape, and before and after reading a sample, so that the sample's epoch is true.
  void CatchUp() const;

  [[nodiscard]] GcEpoch epoch() const noexcept { return epoch_; }

  /// Has the processor fetch what a pause touches.
  void Prefetch() const noexcept;
  /// Crossings show from here on, however long the pause lasts.
  void BeginPause(const PoolLevels& before, WallTime time) noexcept;
  void EndPause(const Pause& pause) noexcept;
  /// For a pause that holds several collections: the pools between two of them, and what the first has collected.
  void ObserveInPause(Reach reach, const PoolLevels& levels, WallTime time) noexcept;
  /// Ends a pause in which, as it turned out, nothing was collected.
  void CancelPause() noexcept { ++epoch_; }
  /// See PoolThresholds::Doubt.
  void Doubt(PoolId pool, Bytes low, Bytes high) noexcept { pools_[pool].thresholds().Doubt(low, high); }

  void Observe(const PoolSample& sample) noexcept;
  void Observe(const CycleEnd& cycle) noexcept;
  /// For memory outside the heap that collections of the heap free: what one has left of it.
  void ObserveLeft(PoolId pool, Bytes left, WallTime time) noexcept {
    pools_[pool].FinishCollection({left}, {Reporter::kSampler, epoch_, time});
  }
  /// The same, for any other time: see PoolState::LowerLive.
  void ObserveAtMost(PoolId pool, Bytes left, WallTime time) noexcept {
    pools_[pool].LowerLive(left, {Reporter::kSampler, epoch_, time});
  }
  /// See CycleGrowth::OfLastEnded.
  Bytes GrowthDuringCycle(std::int64_t ended) noexcept { return cycle_growth_.OfLastEnded(ended); }
  /// The JVM's own count of all bytes ever allocated in the heap.
  void SetAllocated(Bytes total) noexcept { totals_.SetAllocated(total); }
  void WithdrawAllocated() noexcept { totals_.WithdrawAllocated(); }

  /// For a pool whose source has failed: see PoolState::Withdraw. For one whose source is switched off: see Retire.
  void Withdraw(PoolId pool) noexcept { pools_[pool].Withdraw(epoch_); }
  void Retire(PoolId pool) { pools_[pool].Retire(); }

  HeapRoom& room() { return room_; }
  /// Settles the room's doubt, given the whole heap as it is now.
  void JudgeRoom(Bytes used, Bytes max);
  /// Whether the exporter must not allocate Java heap now.
  [[nodiscard]] bool IsFull() const noexcept { return room_.in_doubt(); }

  [[nodiscard]] std::uint64_t young_pauses() const noexcept { return young_pauses_; }
  [[nodiscard]] std::uint64_t full_pauses() const noexcept { return full_pauses_; }
  /// The epoch at which dead old objects were last found; and the same for a full pause, which has found them all.
  [[nodiscard]] GcEpoch old_collected_at() const noexcept { return old_collected_at_; }
  [[nodiscard]] GcEpoch all_collected_at() const noexcept { return all_collected_at_; }
  /// What the last collection of any kind left in the heap, old garbage included.
  [[nodiscard]] std::optional<Bytes> held() const noexcept {
    const Bytes held = held_;
    return held != kUndefined ? std::optional(held) : std::nullopt;
  }
  /// What the last young pause found in the heap; 0 if there has been none.
  [[nodiscard]] Bytes before_young_pause() const noexcept { return before_young_pause_; }
  [[nodiscard]] const PoolState& pool(PoolId pool) const { return pools_[pool]; }
  [[nodiscard]] std::span<const std::unique_ptr<PoolState>> pools() const { return pools_.all(); }
  [[nodiscard]] std::vector<ThresholdSpec> threshold_specs() const;
  [[nodiscard]] bool IsCollected(Role role) const noexcept;

  /// It takes the JVM's other events too.
  EventStore& events() { return events_; }
  [[nodiscard]] const EventStore& events() const { return events_; }
  [[nodiscard]] std::vector<Event> Events() const { return events_.Read(); }
  void AddTo(Snapshot& out) const override;

 private:
  /// The sum over the pools whose role passes the test; nothing if there are none, or if one is missing from `levels`.
  [[nodiscard]] std::optional<Level> Sum(const PoolLevels& levels, bool (*counts)(Role)) const noexcept;
  [[nodiscard]] bool HasYoungPools() const noexcept;
  /// The largest of the young pools in `levels`.
  [[nodiscard]] std::optional<PoolId> Eden(const PoolLevels& levels) const noexcept;
  /// Returns `levels` with the totals that can be summed.
  PoolLevels ObserveLevels(const PoolLevels& levels, const Sighting& sighting) noexcept;
  void FinishCollection(Reach reach, const PoolLevels& after, Bytes allocated_meanwhile,
                        const Sighting& sighting) noexcept;
  void LowerLive(const PoolLevels& after, const Sighting& sighting) noexcept;
  void FollowRemarks(Reach reach, const PoolLevels& after, const Sighting& sighting) noexcept;
  void CountBytes(const Pause& pause, const PoolLevels& after) noexcept;

  const Watched watched_;
  EventStore events_;
  Registry registry_;
  mutable std::mutex adding_;
  SharedSpecs specs_;
  AppendOnly<PoolState, kMaxPools> pools_;
  AppendOnly<CollectorState, 12> collectors_;
  AppendOnly<std::function<void()>, 1> backlog_;
  ByteTotals totals_;
  HeapRoom room_;
  CycleGrowth cycle_growth_;
  Margin sample_margin_;
  /// Once a pause has been, pauses cannot tell what they freed.
  std::atomic<bool> blurred_ = false;
  std::atomic<Freeing> freeing_ = Freeing::kInPauses;
  std::atomic<bool> keeps_garbage_ = false;
  std::atomic<GcEpoch> epoch_ = 0;
  std::atomic<std::uint64_t> young_pauses_ = 0, full_pauses_ = 0;
  std::atomic<GcEpoch> old_collected_at_ = 0, all_collected_at_ = 0;
  std::atomic<Bytes> held_ = kUndefined, before_young_pause_ = 0;
  /// Null until there is a collector whose pauses are named.
  std::atomic<prometheus::Counter*> allocation_failures_ = nullptr;
  std::atomic<prometheus::Counter*> compactions_ = nullptr;
  /// Only pauses touch these.
  PoolLevels before_pause_;
  std::optional<CollectorId> last_remarker_;
};

}  // namespace jvm_exporter
