#pragma once

#include <optional>
#include <vector>

#include "hooks/hotspot/perf_data.h"
#include "hooks/jvm/collector_rules.h"

namespace jvm_exporter {

/// The `maxCapacity` of a generation or a space, such as "generation.0". Nothing if it is missing or makes no sense.
std::optional<Bytes> MaxCapacity(const PerfData& perf, std::string_view part);

/// One pool's counters in PerfData.
class PerfSpace {
 public:
  /// Nothing if this JVM has no such counters.
  static std::optional<PerfSpace> Find(const PerfData& perf, const PoolRule& rule);

  /// Safe inside a GC pause. Nothing if the counters make no sense.
  [[nodiscard]] std::optional<Level> Read() const noexcept;

  /// Those that PerfData gives truly.
  [[nodiscard]] Limits limits() const { return limits_; }

 private:
  struct Counters {
    PerfValue used;
    PerfValue capacity;
  };

  std::vector<Counters> spaces_;
  Limits limits_;
};

}  // namespace jvm_exporter
