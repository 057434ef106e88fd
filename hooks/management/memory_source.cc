// Samples every pool and the two totals through their MXBeans, and checks the GC hook's probes against them.

#include <algorithm>
#include <mutex>
#include <string_view>
#include <utility>
#include <vector>

#include "hooks/hotspot/pool_probes.h"
#include "hooks/jvm/pool_beans.h"
#include "hooks/management/sources.h"

namespace jvm_exporter {
namespace {

/// Whether a threshold depends on what no probe gives: the max of a young pool, which Parallel changes at each pause,
/// or the usage of a pool outside the heap that is near a limit.
bool NeedsTheSampler(const PoolState& pool) {
  if (pool.role() == Role::kYoung) return pool.thresholds().Applies();
  if (IsHeapPool(pool.role()) || pool.role() == Role::kHeap) return false;
  return pool.thresholds().HasLimitBelow(pool.level().value_or(Level{}).committed / 3 * 4);
}

class MemorySource final : public Source {
 public:
  MemorySource(const JvmContext& context, PoolBeans pools)
      : heap_(context.metrics.heap()),
        pools_(std::move(pools)),
        memory_(context.beans.Get("Memory")),
        probes_(context.pauses.probes),
        first_since_start_(context.pauses.since_start && !context.reloaded) {
    for (const PoolBeans::Pool& pool : pools_.all()) {
      reported_.push_back(pool.id);
      if (probes_ != nullptr) probes_->Add(pool.id, true);
    }
  }

  void Read(Snapshot& /*out*/) override {
    const std::unique_lock turn = TakeTurn();
    heap_.CatchUp();
    PoolSample sample{.epoch = heap_.epoch(), .time = std::chrono::system_clock::now()};
    ReadLevel(HeapModel::kHeap, memory_, "getHeapMemoryUsage", sample);
    ReadLevel(HeapModel::kNonHeap, memory_, "getNonHeapMemoryUsage", sample);
    for (const PoolBeans::Pool& pool : pools_.all()) {
      ReadLevel(pool.id, pool.bean.get(), "getUsage", sample);
      sample.peaks[pool.id] = LevelOf(pool.bean.get(), "getPeakUsage");
      if (IsHeapPool(pool.role)) sample.collected[pool.id] = LevelOf(pool.bean.get(), "getCollectionUsage");
    }
    heap_.CatchUp();
    if (std::exchange(first_since_start_, false)) ObserveStartUpPeak(sample);
    heap_.Observe(sample);
    if (probes_ != nullptr)
      probes_->AllowStandIn(
          std::ranges::none_of(reported_, [&](PoolId id) { return NeedsTheSampler(heap_.pool(id)); }));
  }

  void Withdraw() noexcept override {
    const std::unique_lock turn = TakeTurn();
    for (const PoolId pool : reported_) heap_.Withdraw(pool);
    if (probes_ == nullptr) return;
    probes_->AllowStandIn(false);
    // The usual reason is a full heap, just when its figures are wanted most. The probes need no room.
    VmMemory memory;
    probes_->Sample(memory);
  }

  void Retire() override {
    Withdraw();
    for (const PoolId pool : reported_) heap_.Retire(pool);
  }

 private:
  [[nodiscard]] std::unique_lock<std::mutex> TakeTurn() const {
    return probes_ != nullptr ? probes_->TakeTurn() : std::unique_lock<std::mutex>();
  }

  /// The JVM throws InternalError when it catches its own numbers changing. That costs one pool one sample.
  std::optional<Usage> TryAsk(jobject bean, const char* method) const {
    try {
      return pools_.Ask(bean, method);
    } catch (const JavaError& error) {
      if (std::string_view(error.what()) == "java.lang.OutOfMemoryError") throw;
      return std::nullopt;
    }
  }

  std::optional<Level> LevelOf(jobject bean, const char* method) const {
    const std::optional<Usage> usage = TryAsk(bean, method);
    return usage ? std::optional(usage->level) : std::nullopt;
  }

  void ReadLevel(PoolId pool, jobject bean, const char* method, PoolSample& sample) {
    const auto ask = [&]() -> std::optional<Level> {
      const std::optional<Usage> usage = TryAsk(bean, method);
      if (!usage) return std::nullopt;
      heap_.SetLimits(pool, usage->limits);
      return usage->level;
    };
    sample.levels[pool] = probes_ != nullptr ? probes_->Check(pool, ask) : ask();
    sample.unreadable[pool] = !sample.levels[pool];
  }

  /// The application has had a few milliseconds with no probe trusted. The JVM's own peak tells of a spike in those.
  void ObserveStartUpPeak(const PoolSample& sample) {
    PoolSample spike{.epoch = sample.epoch, .time = sample.time};
    for (const PoolBeans::Pool& pool : pools_.all()) {
      if (pool.role == Role::kOld) spike.levels[pool.id] = sample.peaks[pool.id];
    }
    heap_.Observe(spike);
  }

  HeapModel& heap_;
  PoolBeans pools_;
  jobject memory_;
  PoolProbes* probes_;
  bool first_since_start_;
  std::vector<PoolId> reported_ = {HeapModel::kHeap, HeapModel::kNonHeap, HeapModel::kCodeCache};
};

}  // namespace

std::unique_ptr<Source> MakeMemorySource(const JvmContext& context) {
  HeapModel& heap = context.metrics.heap();
  if (heap.freeing() == Freeing::kNever || !context.beans.Available()) return nullptr;
  PoolBeans pools(context.jni, context.beans, heap);
  // Without PerfData, the pool's name is the first sign of Epsilon.
  if (heap.freeing() == Freeing::kNever) return nullptr;
  return std::make_unique<MemorySource>(context, std::move(pools));
}

}  // namespace jvm_exporter
