#pragma once

#include <array>
#include <cstdint>
#include <optional>

#include "hooks/openj9/stanza.h"
#include "metrics/heap/heap_model.h"

namespace jvm_exporter {

/// Where verbose GC output comes from.
enum class VerboseGcOrigin : std::uint8_t {
  /// A log: it is all that is known of the JVM, and its timestamps tell the time.
  kFile,
  /// The JVM around us: the MXBeans give the pools their limits, and the time is now.
  kThisJvm,
};

/// Turns the `mem` elements of verbose GC output into levels of the pools that the MXBeans name.
class VerbosePools {
 public:
  VerbosePools(HeapModel& heap, VerboseGcOrigin origin) : heap_(heap), origin_(origin) {}

  /// Takes the heap's limits from an `initialized` stanza.
  void ReadLimits(const Stanza& initialized);

  /// Whether a `gc-start` or `gc-end` stanza was written in the middle of a concurrent scavenge.
  static bool IsEvacuating(const Stanza& stanza);

  /// The levels in a `gc-start` or `gc-end` stanza. Adds to the model the pools that are new to it.
  PoolLevels ReadLevels(const Stanza& stanza);

 private:
  /// The pool of a row in the table of spaces.
  PoolId PoolOf(std::size_t space);
  /// The only heap pool that the MXBeans have under -XX:+HeapManagementMXBeanCompatibility.
  [[nodiscard]] std::optional<PoolId> WholeHeapPool() const;
  void Watch(PoolId pool);
  void LimitOldPool(const PoolLevels& levels);

  HeapModel& heap_;
  VerboseGcOrigin origin_;
  Limits heap_limits_;
  std::array<std::optional<PoolId>, 8> pools_{};
};

}  // namespace jvm_exporter
