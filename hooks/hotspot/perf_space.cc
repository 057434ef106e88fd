#include "hooks/hotspot/perf_space.h"

#include <algorithm>
#include <string>
#include <tuple>

namespace jvm_exporter {
namespace {

/// No heap is this large, and sums of what is smaller cannot overflow.
constexpr Bytes kAbsurd = Bytes{1} << 50;

constexpr bool IsSize(Bytes bytes) { return bytes >= 0 && bytes < kAbsurd; }

/// G1 adds a few bytes to each capacity, so that jstat never divides by zero.
constexpr Bytes Unpadded(Bytes capacity) { return capacity / 1024 * 1024; }

std::string Name(std::string_view part, const char* counter) {
  return std::string("sun.gc.").append(part).append(counter);
}

std::optional<Bytes> Capacity(const PerfData& perf, std::string_view part, const char* counter) {
  const Bytes bytes = perf.Long(Name(part, counter)).value_or(kUndefined);
  return IsSize(bytes) ? std::optional(Unpadded(bytes)) : std::nullopt;
}

}  // namespace

std::optional<Bytes> MaxCapacity(const PerfData& perf, std::string_view part) {
  return Capacity(perf, part, ".maxCapacity");
}

std::optional<PerfSpace> PerfSpace::Find(const PerfData& perf, const PoolRule& rule) {
  PerfSpace found;
  for (const std::string_view space : {rule.space, rule.twin_space}) {
    const std::optional<PerfValue> used = perf.FindLong(Name(space, ".used"));
    const std::optional<PerfValue> capacity = perf.FindLong(Name(space, ".capacity"));
    if (used && capacity) found.spaces_.push_back({*used, *capacity});
  }
  if (found.spaces_.empty()) return std::nullopt;

  found.limits_.init = rule.role == Role::kMetaspace ? 0 : Capacity(perf, rule.space, ".initCapacity");
  if (rule.perf_max == PerfMax::kTrue) found.limits_.max = MaxCapacity(perf, rule.space);
  if (rule.perf_max == PerfMax::kPoolHasNone) found.limits_.max = kUndefined;
  return found;
}

[[gnu::hot]] std::optional<Level> PerfSpace::Read() const noexcept {
  // Of two survivor spaces, the pool is the one in use.
  Level level;
  for (const Counters& space : spaces_) {
    const Level one{space.used.Long(), Unpadded(space.capacity.Long())};
    if (!IsSize(one.used) || !IsSize(one.committed)) return std::nullopt;
    if (std::tie(one.used, one.committed) > std::tie(level.used, level.committed)) level = one;
  }
  level.committed = std::max(level.committed, level.used);
  return level;
}

}  // namespace jvm_exporter
