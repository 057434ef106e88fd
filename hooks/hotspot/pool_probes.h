#pragma once

#include <array>
#include <atomic>
#include <cstdint>
#include <functional>
#include <mutex>
#include <optional>
#include <string>
#include <string_view>
#include <utility>

#include "hooks/hotspot/hotspot.h"
#include "hooks/hotspot/perf_space.h"
#include "hooks/hotspot/struct_probe.h"
#include "metrics/jvm/jvm_metrics.h"

namespace jvm_exporter {

/// The pools of a heap that has an eden.
struct Generations {
  PoolId eden, survivor, old;
};

/// The ways in which a GC hook can read pools without blocking, and how far each is trusted. The sampler adds and
/// checks them; ReadAtStart and ReadAtFinish are for the hook. It keeps the model's exactness, and the feed
/// "pool_probes", true.
class PoolProbes {
 public:
  /// `pauses_are_named` says whether the hook knows which pools each pause collects.
  PoolProbes(const HotSpot& hotspot, JvmMetrics& metrics, bool pauses_are_named);

  /// Finds what there is for a pool. With `use_perf_data`, a pool that has no StructProbe is read at the ends of
  /// pauses.
  void Add(PoolId pool, bool use_perf_data);

  /// Returns what `ask_jvm` does, and compares the pool's probe with it. One agreement makes a probe trusted. It takes
  /// several disagreements in a row to undo that, because a concurrent collector can free memory between two readings.
  std::optional<Level> Check(PoolId pool, const std::function<std::optional<Level>()>& ask_jvm);

  /// Where there are no MXBeans to ask: trusts a probe whose committed size is `committed`, and returns its reading.
  std::optional<Level> CheckCommitted(PoolId pool, Bytes committed);

  /// Says why no probe is exact, although it may agree with the JVM. Call it before Add.
  void SetInexact(std::string why) { why_inexact_ = std::move(why); }

  /// Nothing until all three have been added. For any thread.
  [[nodiscard]] std::optional<Generations> generations() const noexcept;
  /// What PerfData has for the pool, whatever its probe says. For the hook.
  [[nodiscard]] std::optional<Level> ReadPerfData(PoolId pool) const noexcept;

  /// The trusted probes' readings, for any thread, which keeps `memory`. Returns false unless they cover the whole
  /// heap.
  bool ReadWholeHeap(PoolLevels& levels, VmMemory& memory) const noexcept;

  /// A pool takes samples from one thread at a time. The sampler holds this from reading them until it has reported.
  [[nodiscard]] std::unique_lock<std::mutex> TakeTurn() { return std::unique_lock(turn_); }
  /// For the thread whose turn it is: reports the trusted probes' readings, and returns true, unless a pause comes
  /// between.
  bool Sample(VmMemory& memory) noexcept;
  /// For the sampler: lets another thread report the probes in its stead, if they cover the heap's pools and each
  /// agreed at its last check.
  void AllowStandIn(bool allowed);
  [[nodiscard]] bool CanStandIn() const noexcept { return allows_stand_in_; }
  /// Takes a turn and a Sample, unless that is not allowed or would mean waiting.
  bool StandIn(VmMemory& memory) noexcept;

  void ReadAtStart(PoolLevels& levels) noexcept { ReadAtFinish(levels, false); }
  /// `perf_data_is_fresh` says whether this pause has brought PerfData up to date.
  void ReadAtFinish(PoolLevels& levels, bool perf_data_is_fresh) noexcept {
    Read(levels, perf_data_is_fresh, hook_memory_);
  }

 private:
  struct Slot {
    std::optional<StructProbe> fields;
    std::optional<PerfSpace> counters;
    /// The hook touches each of the above only while its flag is set; they do not change after that.
    std::atomic<bool> trust_fields = false;
    std::atomic<bool> trust_counters = false;
    bool added = false;
    int disagreements = 0;
    std::string problem;
  };

  void Read(PoolLevels& levels, bool perf_data_is_fresh, VmMemory& memory) const noexcept;
  void Judge(PoolId pool, bool agrees);
  void Report();

  const HotSpot& hotspot_;
  HeapModel& heap_;
  Feed& feed_;
  bool pauses_are_named_;
  std::string why_inexact_;
  std::array<Slot, kMaxPools> slots_;
  /// A bit for each slot that has something to read, so that a hook touches no other.
  std::atomic<std::uint32_t> in_use_ = 1U << HeapModel::kHeap;
  /// By a probe of the total or by one for each pool, and by the latter.
  std::atomic<bool> covers_heap_ = false;
  bool covers_pools_ = false;
  std::atomic<bool> allows_stand_in_ = false;
  std::mutex turn_;
  /// Each is HeapModel::kHeap until it is known.
  std::atomic<PoolId> eden_ = HeapModel::kHeap, survivor_ = HeapModel::kHeap, old_ = HeapModel::kHeap;
  /// Kept, so that a pause makes no system call while the trusted probes lead where they did.
  VmMemory hook_memory_;
};

}  // namespace jvm_exporter
