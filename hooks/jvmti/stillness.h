#pragma once

#include <cstdint>
#include <functional>
#include <mutex>
#include <optional>
#include <utility>
#include <vector>

#include "hooks/hotspot/hotspot.h"
#include "hooks/hotspot/pool_probes.h"
#include "metrics/incidents/event_store.h"

namespace jvm_exporter {

/// Tells when the JVM is at rest: when nothing that a threshold or an inquiry watches can have changed. The signs are
/// HotSpot's counts of safepoints, classes, compilations and threads, the heap's probes, and the incidents. A JVM that
/// lacks one of them is never at rest.
class Stillness {
 public:
  /// `on_change` is called under a lock, with whether the JVM is now at rest.
  explicit Stillness(std::function<void(bool)> on_change) : on_change_(std::move(on_change)) {}

  /// Call it before the canary starts. All three must outlive this object, and the pointers may be null.
  void Watch(const HotSpot* hotspot, const PoolProbes* probes, const EventStore& events);

  /// For the canary, before its call: a safepoint may keep it there, and then the native lane has to be up. Returns
  /// false if there has been none since it last asked.
  bool LookForSafepoints();
  /// For the canary, after its call, with a number that changes when what its errand reads does.
  void LookAround(std::uint64_t errand);

  /// Ends a rest, and puts off the next. Thread-safe.
  void Disturb();

 private:
  bool FindCounts() noexcept;
  [[nodiscard]] std::optional<std::uint64_t> ReadSigns();

  const std::function<void(bool)> on_change_;
  const PerfData* perf_ = nullptr;
  const PoolProbes* probes_ = nullptr;
  const EventStore* events_ = nullptr;
  std::optional<PerfValue> safepoints_;
  std::vector<PerfValue> counts_;
  VmMemory memory_;
  std::int64_t seen_safepoints_ = -1;
  bool saw_new_safepoint_ = false;
  std::optional<std::uint64_t> seen_signs_;
  std::uint64_t seen_errand_ = 0;
  unsigned turns_ = 0;

  std::mutex mutex_;
  int still_turns_ = 0;
};

}  // namespace jvm_exporter
