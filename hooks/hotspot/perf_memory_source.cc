// Samples the pools with no Java allocation and no MXBeans: for Epsilon, and for a runtime that is java.base alone.

#include <cstdint>
#include <stdexcept>

#include "hooks/hotspot/perf_heap.h"
#include "hooks/hotspot/pool_probes.h"
#include "hooks/hotspot/sources.h"

namespace jvm_exporter {
namespace {

class PerfMemorySource final : public Source {
 public:
  PerfMemorySource(const HotSpot& hotspot, HeapModel& heap, PoolProbes* probes)
      : perf_(hotspot.RequirePerf()),
        heap_(heap),
        perf_heap_(perf_, RulesOf(perf_, ModeArgument(hotspot)), heap),
        probes_(probes) {
    const bool only_grows = heap.freeing() == Freeing::kNever;
    const std::optional<Bytes> initial_heap = hotspot.SizeFlag("InitialHeapSize");
    heap.SetLimits(HeapModel::kHeap, {initial_heap, heap.pool(HeapModel::kHeap).limits().max});
    for (const PerfHeap::Pool& pool : perf_heap_.pools()) {
      Limits limits = heap.pool(pool.id).limits();
      if (pool.rule->name == "Metaspace") limits.max = MetaspaceMax(hotspot);
      if (only_grows && pool.rule->role == Role::kOld) {
        limits.init = initial_heap;
        for (const PoolId exact : {pool.id, HeapModel::kHeap}) heap.SetExactness(exact, {.usage = true});
      }
      heap.SetLimits(pool.id, limits);
      if (!only_grows && probes_ != nullptr && IsHeapPool(pool.rule->role)) probes_->Add(pool.id, false);
    }
  }

  void Read(Snapshot& /*out*/) override {
    PoolSample sample = perf_heap_.Sample(perf_);
    for (const PerfHeap::Pool& pool : perf_heap_.pools()) {
      if (probes_ == nullptr) break;
      const Bytes committed = PerfHeap::Read(perf_, pool).value_or(Level{}).committed;
      if (const auto level = probes_->CheckCommitted(pool.id, committed)) {
        sample.levels[pool.id] = level;
        sample.lagging[pool.id].reset();
      }
    }
    // What was read during a pause can be half from before it and half from after.
    if (sample.epoch % 2 == 0 && sample.epoch == heap_.epoch()) heap_.Observe(sample);
  }

  void Withdraw() noexcept override { perf_heap_.Withdraw(); }
  void Retire() override { perf_heap_.Retire(); }

 private:
  static std::string ModeArgument(const HotSpot& hotspot) {
    try {
      return "-XX:ShenandoahGCMode=" + hotspot.flags().Text("ShenandoahGCMode");
    } catch (const std::runtime_error&) {
      // The sources that need flags say why there are none.
      return "";
    }
  }

  static std::optional<Bytes> MetaspaceMax(const HotSpot& hotspot) {
    const std::optional<std::uint64_t> flag = hotspot.SizeFlag("MaxMetaspaceSize");
    if (!flag) return std::nullopt;
    // With no limit the flag is close to the largest number that it can hold.
    return static_cast<Bytes>(*flag) < 0 ? kUndefined : static_cast<Bytes>(*flag);
  }

  const PerfData& perf_;
  HeapModel& heap_;
  PerfHeap perf_heap_;
  PoolProbes* probes_;
};

}  // namespace

std::unique_ptr<Source> MakePerfMemorySource(const JvmContext& context) {
  if (context.hotspot == nullptr) throw std::runtime_error("neither MXBeans nor HotSpot's PerfData can be used");
  return std::make_unique<PerfMemorySource>(*context.hotspot, context.metrics.heap(), context.pauses.probes);
}

}  // namespace jvm_exporter
