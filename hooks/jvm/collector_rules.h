#pragma once

// All that we know of each of HotSpot's collectors. Pool and collector names are those of the JVM's MXBeans.

#include <cstdint>
#include <functional>
#include <span>
#include <string_view>
#include <vector>

#include "metrics/heap/heap_model.h"

namespace jvm_exporter {

/// What PerfData's `maxCapacity` says of a pool.
enum class PerfMax : std::uint8_t { kTrue, kMisleading, kPoolHasNone };

struct PoolRule {
  std::string_view name;
  Role role;
  /// Where PerfData has it, after "sun.gc."; empty if nowhere. A survivor pool is two spaces that take turns.
  std::string_view space{};
  PerfMax perf_max = PerfMax::kTrue;
  std::string_view twin_space{};
};

/// How a pause is recognised by PerfData's `sun.gc.collector.N.invocations`.
enum class Counted : std::uint8_t {
  kInPause,
  /// It rises before the start hook runs.
  kSinceLastPause,
  /// The rule takes every pause that is left, on a JDK that has no such counter.
  kNever,
};

struct PauseRule {
  int counter;
  Counted counted;
  std::string_view gc;
  Reach reach;
};

/// A collector whose collections end outside any pause, so that its MXBean has to be polled.
struct CycleRule {
  std::string_view gc;
  Reach reach;
};

/// A collector as PerfData counts it. `gc` is the MXBean's name where both count the same thing.
struct CountRule {
  int counter;
  std::string_view gc;
  Reach reach;
};

/// Until which JDK PerfData's heap usage moves between pauses.
inline constexpr int kAlwaysFresh = 1'000;
inline constexpr int kNeverFresh = 0;

struct CollectorRules {
  /// It is this collector if this PerfData string begins so.
  std::string_view signature_counter;
  std::string_view signature;
  Freeing freeing;
  int fresh_until_jdk;
  std::span<const PoolRule> pools;
  /// The first that fits is taken.
  std::span<const PauseRule> pauses{};
  std::span<const CountRule> counts{};
  std::span<const CycleRule> cycles{};
  /// The cause to show where an "Allocation Failure" means that concurrent collection did not keep up.
  Cause outrun_cause{};
};

/// Both are null for a collector that we do not know. `perf_text` gives a string of PerfData by its name, and
/// `shenandoah_mode` is the value of -XX:ShenandoahGCMode, of which PerfData tells nothing.
const CollectorRules* RulesBySignature(const std::function<std::string_view(std::string_view)>& perf_text,
                                       std::string_view shenandoah_mode);
const CollectorRules* RulesOfPools(std::span<const std::string_view> pools);

/// Null for a pool that is neither in HotSpot's heap nor in its Metaspace.
const PoolRule* RuleOfPool(std::string_view pool);

/// Whether a rise in the count of the collector's MXBean of that name means that dead old objects have been found.
bool CollectsOldObjects(std::string_view gc);

/// The pools outside the heap that PerfData has.
std::span<const PoolRule> MetaspaceRules();

/// Every pool that we know any JVM to have.
std::vector<PoolRule> KnownPools();

/// The role of any JVM's pool, OpenJ9's included. A name that we do not know gets a guess.
Role RoleOfPool(std::string_view name, bool is_heap);

}  // namespace jvm_exporter
