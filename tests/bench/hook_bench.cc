// What the model does for one pause, with its caches warm. The argument is the number of thresholds on the old pool.

#include <benchmark/benchmark.h>

#include "metrics/heap/heap_model.h"

namespace jvm_exporter {
namespace {

void YoungPause(benchmark::State& state) {
  std::vector<ThresholdSpec> thresholds;
  thresholds.reserve(static_cast<std::size_t>(state.range()));
  for (int i = 0; i < state.range(); ++i) thresholds.push_back({std::to_string(i), "old", {}, Percent{90}});
  HeapModel heap(thresholds);
  Pause pause{.collector = heap.AddCollector("young", true), .reach = Reach::kYoung};
  for (const auto& [name, role] : {std::pair("eden", Role::kYoung), {"survivor", Role::kYoung}, {"old", Role::kOld}}) {
    const PoolId pool = heap.AddPool(name, role);
    heap.SetLimits(pool, {0, 1 << 30});
    pause.after[pool] = Level{1 << 20, 1 << 21};
  }
  for ([[maybe_unused]] auto _ : state) {
    heap.BeginPause(pause.after, pause.end);
    heap.EndPause(pause);
  }
}
BENCHMARK(YoungPause)->Arg(1)->Arg(10)->Arg(100);

}  // namespace
}  // namespace jvm_exporter

BENCHMARK_MAIN();
