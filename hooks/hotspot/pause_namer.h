#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "hooks/hotspot/g1_cycle.h"
#include "hooks/hotspot/perf_data.h"
#include "hooks/jvm/collector_rules.h"

namespace jvm_exporter {

/// JVMTI says only that a pause has begun or ended. This works out, from which of PerfData's counters moved, whose
/// pause it was, what it collected and why. Start and Finish are for the GC hook.
class PauseNamer {
 public:
  /// Adds the collectors that pause to `heap`.
  PauseNamer(const PerfData& perf, const CollectorRules& rules, HeapModel& heap);

  void Start() noexcept;

  /// Fills in all of `pause` but its times and levels. False if the JVM gave up the collection before it began, as it
  /// does while a thread is in a JNI critical section.
  bool Finish(Pause& pause) noexcept;

  /// Whether the JVM has updated PerfData's pools by the end of such a pause.
  [[nodiscard]] bool RefreshesPerfData(const Pause& pause) const noexcept;

 private:
  struct Candidate {
    const PauseRule* rule;
    CollectorId collector;
    std::optional<PerfValue> invocations;
    std::int64_t seen = 0;
  };

  [[nodiscard]] Cause ReadCause() const noexcept;

  const CollectorRules& rules_;
  std::vector<Candidate> candidates_;
  std::optional<PerfValue> cause_;
  std::optional<PerfValue> last_cause_;
  G1Cycle cycle_;
};

}  // namespace jvm_exporter
