#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "hooks/hotspot/perf_data.h"
#include "hooks/jvm/collector_rules.h"
#include "metrics/heap/heap_model.h"

namespace jvm_exporter {

/// Null for a collector that we do not know. Only a flag tells Shenandoah's two sets of pools apart, and PerfData has
/// only the first 1,024 bytes of the JVM's arguments: `more_arguments` overrides those.
const CollectorRules* RulesOf(const PerfData& perf, std::string_view more_arguments = "");

/// Reports on a heap from PerfData alone: in host mode, and in the agent where MXBeans are missing or cost too much.
/// For one thread at a time. Each call may be given a new copy of the same JVM's PerfData.
class PerfHeap {
 public:
  struct Pool {
    PoolId id;
    const PoolRule* rule;
    /// Whether its `used` moves between pauses. If not, it goes into PoolSample::lagging.
    bool fresh;
  };

  /// Adds the pools and their limits to `model`. `rules` is from RulesOf; throws std::runtime_error if it is null.
  PerfHeap(const PerfData& perf, const CollectorRules* rules, HeapModel& model);

  [[nodiscard]] const std::vector<Pool>& pools() const { return pools_; }

  /// What PerfData has for one pool, fresh or not.
  static std::optional<Level> Read(const PerfData& perf, const Pool& pool);

  /// The pools now, for HeapModel::Observe. It also brings the heap's max up to date.
  [[nodiscard]] PoolSample Sample(const PerfData& perf) const;

  /// Where no hook sees pauses: reports the collections that have ended since the last call, with the old pool as
  /// `sample` has it. A G1 or CMS cycle is taken to have left the lowest usage that was sampled before the next one.
  /// PerfData does not tell when a cycle of ZGC or Shenandoah ends, nor of G1 on JDK 8.
  void ObserveCollections(const PerfData& perf, const PoolSample& sample);

  /// For when PerfData cannot be read, and for when it no longer is: see HeapModel.
  void Withdraw() noexcept;
  void Retire();

 private:
  struct Count {
    const CountRule* rule;
    CollectorId collector;
    std::int64_t seen;
  };

  HeapModel& model_;
  const CollectorRules& rules_;
  std::vector<Pool> pools_;
  std::vector<Count> counts_;
  std::optional<PoolId> old_;
  bool in_cycle_window_ = false;
  std::optional<Level> lowest_old_;
};

/// Adds jvm_gc_collection_seconds for each collector that PerfData counts truly.
void AddCollectionCounts(const PerfData& perf, Snapshot& out);

/// The name of one of a collector's counters, such as "invocations".
std::string CollectorCounter(int collector, std::string_view counter);

}  // namespace jvm_exporter
