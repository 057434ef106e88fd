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

}  // namespace

std::optional<PerfSpace> PerfSpace::Find(const PerfData& perf, const PoolRule& rule) {
  const auto name = [](std::string_view space, const char* counter) {
    return std::string("sun.gc.").append(space).append(counter);
  };
  PerfSpace found;
  for (const std::string_view space : {rule.space, rule.twin_space}) {
    const std::optional<PerfValue> used = perf.FindLong(name(space, ".used"));
    const std::optional<PerfValue> capacity = perf.FindLong(name(space, ".capacity"));
    if (used && capacity) found.spaces_.push_back({*used, *capacity});
  }
  if (found.spaces_.empty()) return std::nullopt;

  const auto limit = [&](const char* counter) -> std::optional<Bytes> {
    const Bytes bytes = perf.Long(name(rule.space, counter)).value_or(kUndefined);
    return IsSize(bytes) ? std::optional(Unpadded(bytes)) : std::nullopt;
  };
  found.limits_.init = rule.role == Role::kMetaspace ? 0 : limit(".initCapacity");
  if (rule.perf_max == PerfMax::kTrue) found.limits_.max = limit(".maxCapacity");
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
