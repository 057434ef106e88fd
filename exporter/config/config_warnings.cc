#include "exporter/config/config_warnings.h"

#include <algorithm>
#include <array>

#include "exporter/config/wording.h"
#include "hooks/jvm/collector_rules.h"

namespace jvm_exporter {
namespace {

/// The roles, as if each were a pool, and then the pools.
std::vector<PoolRule> Candidates() {
  std::vector<PoolRule> all = KnownPools();
  for (const RoleName& role : kThresholdRoles) all.insert(all.begin(), {role.name, role.role});
  return all;
}

/// Empty if there is none.
std::string Obstacle(const ThresholdSpec& spec, const Config& config) {
  const std::vector<PoolRule> candidates = Candidates();
  const auto pool = std::ranges::find(candidates, spec.pool, &PoolRule::name);
  if (pool == candidates.end()) {
    std::vector<std::string_view> names(candidates.size());
    std::ranges::transform(candidates, names.begin(), &PoolRule::name);
    return "no JVM that the exporter knows has the pool " + Quoted(spec.pool) + ": " + Suggestion(spec.pool, names);
  }
  const bool in_heap = IsHeapPool(pool->role) || pool->role == Role::kHeap;
  const CollectorRules* rules = RulesOfPools(std::array<std::string_view, 1>{spec.pool});
  const bool collected =
      (in_heap || pool->role == Role::kDirect) && (rules == nullptr || rules->freeing != Freeing::kNever);
  if (spec.kind == ThresholdKind::kCollectionUsage && !collected) {
    return "no garbage collector manages " + Quoted(spec.pool) + ": use kind: usage";
  }
  if (const auto* percent = std::get_if<Percent>(&spec.above)) {
    if (pool->perf_max == PerfMax::kPoolHasNone)
      return Quoted(spec.pool) + " has no max to take a percentage of: give a size";
    if (percent->value == 100) return "usage is never above 100%: lower it";
  }
  const std::string source = pool->role == Role::kDirect      ? "buffer_pools"
                             : pool->role == Role::kContainer ? "container"
                                                              : "memory";
  // A verbose GC log has the heap's pools whatever the switch says.
  const bool logged = in_heap && !config.host.verbose_gc_logs.empty();
  return config.sources.at(source).enabled || logged ? "" : "collectors." + source + " is off: switch it on";
}

}  // namespace

std::vector<std::string> UntestableThresholds(const Config& config) {
  std::vector<std::string> warnings;
  for (const ThresholdSpec& spec : config.AllThresholds()) {
    const std::string obstacle = spec.is_default ? "" : Obstacle(spec, config);
    if (!obstacle.empty()) warnings.push_back("threshold '" + spec.name + "' can never be tested, because " + obstacle);
  }
  return warnings;
}

}  // namespace jvm_exporter
