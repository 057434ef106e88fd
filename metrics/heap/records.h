#pragma once

// The plain records through which hooks, samplers and log readers report on a heap. None of them allocates.

#include <array>
#include <bitset>
#include <chrono>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <utility>

#include "metrics/heap/cause.h"
#include "metrics/model/units.h"

namespace jvm_exporter {

using PoolId = std::size_t;
using CollectorId = std::size_t;

/// Rises at the start and at the end of each pause, so it is odd inside one. It orders samples against pauses.
using GcEpoch = std::uint64_t;

inline constexpr std::size_t kMaxPools = 20;

/// What the JVM gives as the max or init of a pool that has none.
inline constexpr Bytes kUndefined = -1;

enum class Role : std::uint8_t {
  kYoung,
  kOld,
  kOtherHeap,
  kMetaspace,
  kCodeHeap,
  kOtherNonHeap,
  // Totals of the above, which every HeapModel has.
  kHeap,
  kNonHeap,
  kCodeCache,
  // Memory that takes thresholds but is not one of the JVM's pools. Its source exports it.
  kDirect,
  kContainer,
};

constexpr bool IsHeapPool(Role role) { return role <= Role::kOtherHeap; }
constexpr bool IsJvmPool(Role role) { return role <= Role::kOtherNonHeap; }

struct Level {
  Bytes used = 0;
  Bytes committed = 0;

  bool operator==(const Level&) const = default;
};

/// An empty field is not known, and is left out of a scrape; kUndefined is known, and is shown.
struct Limits {
  std::optional<Bytes> init;
  std::optional<Bytes> max;
};

/// The levels of those pools that were seen at one moment, by PoolId.
using PoolLevels = std::array<std::optional<Level>, kMaxPools>;

/// Which pools a pause or a cycle has collected by its end.
enum class Reach : std::uint8_t {
  kNone,    ///< One phase of a concurrent cycle, or a pause of an unknown kind.
  kYoung,   ///< The young pools.
  kFull,    ///< Every heap pool.
  kRemark,  ///< G1's Remark, which closes the previous cycle's mixed pauses: see PoolState::CloseRemarkWindow.
};

/// A pause's place in a cycle of ZGC or Shenandoah: see CycleGrowth.
enum class Phase : std::uint8_t {
  kNone,
  kOpens,       ///< The first pause of a cycle.
  kFollows,     ///< A later one.
  kEvacuates,   ///< A later one, after which the collector adds copies to the heap.
  kCloses,      ///< The last.
  kTakesOver,   ///< Finishes the open cycle in one pause, or makes a whole one if none is open.
  kStartsOver,  ///< Drops the open cycle, and makes a whole one.
};

/// A stop-the-world pause, from its end.
struct Pause {
  CollectorId collector = 0;
  Cause cause{};
  Reach reach = Reach::kNone;
  std::chrono::nanoseconds duration{};
  WallTime end{};
  /// What the collection left.
  PoolLevels after{};
  int allocation_failures = 0;
  int compactions = 0;
  Phase phase = Phase::kNone;
  /// The pool as it was once the allocation that caused the pause had been made in it, if that was inside the pause.
  std::optional<std::pair<PoolId, Level>> served{};
  /// Whether `after` may include that allocation.
  bool after_is_blurred = false;
  /// For a young pause in which the old pool's growth is not that.
  std::optional<Bytes> promoted{};
};

/// Pools as they were between pauses.
struct PoolSample {
  /// HeapModel::epoch() from before the pools were read.
  GcEpoch epoch = 0;
  WallTime time{};
  PoolLevels levels{};
  /// The JVM's own record of each pool's peak, and of its level after its last collection.
  PoolLevels peaks{};
  PoolLevels collected{};
  /// Levels that are only as new as the last pause. They are tested and can be peaks, but are not shown as current.
  PoolLevels lagging{};
  /// Pools that could not be read this time, and are not to be shown until they are.
  std::bitset<kMaxPools> unreadable{};
};

/// The end of a collection that no Pause has reported: a concurrent cycle, or one found by polling.
struct CycleEnd {
  CollectorId collector = 0;
  Reach reach = Reach::kFull;
  /// HeapModel::epoch() from before `after` was read.
  GcEpoch epoch = 0;
  WallTime time{};
  /// At the cycle's end, and so with all that was allocated while it ran.
  PoolLevels after{};
  /// From HeapModel::GrowthDuringCycle.
  Bytes allocated_meanwhile = 0;
};

}  // namespace jvm_exporter
