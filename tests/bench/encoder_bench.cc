// What it costs to turn a scrape's values into bytes. The argument is the number of JVMs, as in host mode.

#include <benchmark/benchmark.h>

#include <string>
#include <vector>

#include "exporter/format/events_json.h"
#include "exporter/format/gzip.h"
#include "metrics/heap/heap_model.h"
#include "tests/support/fixed_subject.h"

namespace jvm_exporter {
namespace {

/// A heap with G1's pools, after enough pauses to fill its event ring.
void Populate(HeapModel& heap) {
  const std::vector<std::pair<const char*, Role>> pools = {
      {"G1 Eden Space", Role::kYoung},
      {"G1 Survivor Space", Role::kYoung},
      {"G1 Old Gen", Role::kOld},
      {"Metaspace", Role::kMetaspace},
      {"Compressed Class Space", Role::kMetaspace},
      {"CodeHeap 'non-nmethods'", Role::kCodeHeap},
      {"CodeHeap 'profiled nmethods'", Role::kCodeHeap},
      {"CodeHeap 'non-profiled nmethods'", Role::kCodeHeap},
  };
  PoolLevels levels{};
  for (const auto& [name, role] : pools) {
    const PoolId pool = heap.AddPool(name, role);
    heap.SetLimits(pool, {.init = 2555904, .max = 268435456});
    levels[pool] = Level{.used = 1234567 * static_cast<Bytes>(pool), .committed = 67108864};
  }
  const std::vector<CollectorId> collectors = {heap.AddCollector("G1 Young Generation", true),
                                               heap.AddCollector("G1 Old Generation", true)};
  for (std::size_t i = 0; i < HeapModel::kEventCapacity; ++i) {
    const WallTime now = std::chrono::system_clock::now();
    heap.BeginPause(levels, now);
    heap.EndPause({.collector = collectors[i % 2],
                   .cause = Cause("G1 Evacuation Pause"),
                   .reach = i % 2 == 0 ? Reach::kYoung : Reach::kFull,
                   .duration = std::chrono::nanoseconds(123457 * i),
                   .end = now,
                   .after = levels});
  }
}

/// As host mode has them, if there is more than one.
void AddJvms(std::int64_t count, test::FixedSubject& subject) {
  HeapModel heap(DefaultThresholds());
  Populate(heap);
  if (count == 1) return heap.AddTo(subject.values);
  for (int pid = 0; pid < count; ++pid) {
    subject.jvms.push_back({.labels = {{"pid", std::to_string(pid)}, {"app", "Main"}}, .values = ValuesOf(heap)});
  }
}

/// Times `write`, and reports the size of what it returns.
void Measure(benchmark::State& state, const auto& write) {
  for ([[maybe_unused]] auto _ : state) benchmark::DoNotOptimize(write());
  state.counters["bytes"] = static_cast<double>(write().size());
}

void Text(benchmark::State& state, const Format& format) {
  test::FixedSubject subject;
  AddJvms(state.range(), subject);
  Measure(state, [&] { return AssembleScrape(subject, format); });
}
BENCHMARK_CAPTURE(Text, prometheus, kPrometheusText)->Arg(1)->Arg(50)->Arg(500);
BENCHMARK_CAPTURE(Text, open_metrics, kOpenMetrics)->Arg(1)->Arg(50)->Arg(500);

void Compress(benchmark::State& state) {
  test::FixedSubject subject;
  AddJvms(state.range(), subject);
  Gzip gzip;
  Measure(state, [&gzip, text = AssembleScrape(subject, kPrometheusText)] { return gzip.Compress(text); });
}
BENCHMARK(Compress)->Arg(1)->Arg(50)->Arg(500);

void FullEventRing(benchmark::State& state) {
  HeapModel heap(DefaultThresholds());
  Populate(heap);
  Measure(state, [events = heap.Events()] {
    EventsJson json(std::chrono::system_clock::now());
    json.Add({}, events);
    return std::move(json).Finish();
  });
}
BENCHMARK(FullEventRing);

}  // namespace
}  // namespace jvm_exporter

BENCHMARK_MAIN();
