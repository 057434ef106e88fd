#pragma once

#include <array>
#include <atomic>
#include <functional>
#include <optional>
#include <string>
#include <string_view>

#include "hooks/hotspot/hotspot.h"
#include "hooks/hotspot/perf_space.h"
#include "hooks/hotspot/struct_probe.h"
#include "metrics/jvm_metrics.h"

namespace jvm_exporter {

/// The ways in which a GC hook can read pools without blocking, and how far each is trusted. The sampler adds and
/// checks them; the two Read functions are for the hook. It keeps the model's exactness, and the feed "pool_probes",
/// true.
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

  void ReadAtStart(PoolLevels& levels) const noexcept;
  /// `perf_data_is_fresh` says whether this pause has brought PerfData up to date.
  void ReadAtFinish(PoolLevels& levels, bool perf_data_is_fresh) const noexcept;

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

  void Judge(PoolId pool, bool agrees);
  void Report();

  const HotSpot& hotspot_;
  HeapModel& heap_;
  Feed& feed_;
  bool pauses_are_named_;
  std::array<Slot, kMaxPools> slots_;
};

}  // namespace jvm_exporter
