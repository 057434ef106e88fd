#pragma once

#include <chrono>
#include <utility>

#include "hooks/process/cgroup.h"
#include "metrics/heap/heap_model.h"
#include "metrics/model/source.h"

namespace jvm_exporter {

/// Exports a process's cgroups, and tests the thresholds of the role `container`.
class ContainerSource final : public Source {
 public:
  explicit ContainerSource(HeapModel& heap, ProcessPath process = {}) : heap_(heap), cgroup_(std::move(process)) {}

  void Read(Snapshot& out) override {
    PoolSample sample{.epoch = heap_.epoch(), .time = std::chrono::system_clock::now()};
    const std::optional<ContainerMemory> memory = cgroup_.Read(out);
    if (!memory) return Withdraw();
    if (!pool_) pool_ = heap_.AddPool("container", Role::kContainer);
    heap_.SetLimits(*pool_, {.init = std::nullopt, .max = memory->limit.value_or(kUndefined)});
    sample.levels[*pool_] = Level{memory->unreclaimable, memory->usage};
    heap_.Observe(sample);
  }

  void Withdraw() noexcept override {
    if (pool_) heap_.Withdraw(*pool_);
  }

  void Retire() override {
    if (pool_) heap_.Retire(*pool_);
  }

  [[nodiscard]] std::chrono::seconds period() const override { return std::chrono::seconds(HasThresholds() ? 1 : 5); }
  [[nodiscard]] std::chrono::seconds period_at_rest() const override {
    return HasThresholds() ? period() : kUntilAsked;
  }

 private:
  [[nodiscard]] bool HasThresholds() const { return pool_ && heap_.pool(*pool_).thresholds().Applies(); }

  HeapModel& heap_;
  Cgroup cgroup_;
  std::optional<PoolId> pool_;
};

}  // namespace jvm_exporter
