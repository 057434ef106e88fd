#pragma once

#include <chrono>
#include <utility>

#include "hooks/process/cgroup.h"
#include "metrics/heap_model.h"
#include "metrics/source.h"

namespace jvm_exporter {

/// Exports a process's cgroups, and tests the thresholds of the role `container`. Only for the thread that gives `heap`
/// its samples.
class ContainerSource final : public Source {
 public:
  explicit ContainerSource(HeapModel& heap, ProcessPath process = {}) : heap_(heap), cgroup_(std::move(process)) {}

  void Read(Snapshot& out) override {
    PoolSample sample{.epoch = heap_.epoch(), .time = std::chrono::system_clock::now()};
    const std::optional<ContainerMemory> memory = cgroup_.Read(out);
    if (!memory) return;
    const PoolId pool = heap_.AddPool("container", Role::kContainer);
    heap_.SetLimits(pool, {.init = std::nullopt, .max = memory->limit.value_or(kUndefined)});
    sample.levels[pool] = Level{memory->unreclaimable, memory->usage};
    heap_.Observe(sample);
    Snapshot thresholds;
    heap_.pool(pool).thresholds().CollectInto(thresholds);
    has_thresholds_ = !thresholds.entries().empty();
  }

  [[nodiscard]] std::chrono::seconds period() const override { return std::chrono::seconds(has_thresholds_ ? 1 : 5); }

 private:
  HeapModel& heap_;
  Cgroup cgroup_;
  bool has_thresholds_ = false;
};

}  // namespace jvm_exporter
