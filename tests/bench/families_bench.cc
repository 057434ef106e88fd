// Families that are made at run time, as from MBeans. The arguments are the numbers of series and of families.

#include <benchmark/benchmark.h>

#include <string>

#include "exporter/format/text_encoder.h"
#include "exporter/scrape/assemble.h"
#include "hooks/source/function_source.h"
#include "metrics/model/feed.h"

namespace jvm_exporter {
namespace {

/// A Kafka broker's worth of series, which scrapes get through a feed.
class Beans final : public Subject {
 public:
  explicit Beans(const benchmark::State& state) : series_(state.range(0)), families_(state.range(1)) { Refresh(); }

  void Refresh() {
    FunctionSource source([this](Snapshot& out) {
      for (std::int64_t family = 0; family < families_; ++family) out.Adopt(Make(family));
    });
    feed_.Refresh(source);
  }

  void VisitValues(const ValueVisitor& visit) const override { visit({}, ValuesOf(feed_)); }

 private:
  [[nodiscard]] prometheus::MetricFamily Make(std::int64_t number) const {
    prometheus::MetricFamily family{"kafka_server_topic_" + std::to_string(number) + "_total",
                                    "Attribute exposed for management", prometheus::MetricType::Counter};
    family.metric.resize(static_cast<std::size_t>(series_ / families_));
    for (int partition = 0; prometheus::ClientMetric & series : family.metric) {
      series.label = {{"topic", "orders"}, {"partition", std::to_string(++partition)}};
      series.counter.value = static_cast<double>(number * partition);
    }
    return family;
  }

  std::int64_t series_, families_;
  Feed feed_{"beans"};
};

void Sizes(benchmark::internal::Benchmark* each) {
  each->Args({10'000, 2'000})->Args({100'000, 20'000})->Unit(benchmark::kMicrosecond);
}

/// Making them, and freeing the reading before.
void Read(benchmark::State& state) {
  Beans beans(state);
  for ([[maybe_unused]] auto _ : state) beans.Refresh();
}
BENCHMARK(Read)->Apply(Sizes);

/// All that a scrape does before it encodes.
void Share(benchmark::State& state) {
  const Beans beans(state);
  for ([[maybe_unused]] auto _ : state) {
    beans.VisitValues([](LabelSpan /*labels*/, const Snapshot& values) { benchmark::DoNotOptimize(&values); });
  }
}
BENCHMARK(Share)->Apply(Sizes);

void Scrape(benchmark::State& state) {
  const Beans beans(state);
  for ([[maybe_unused]] auto _ : state) benchmark::DoNotOptimize(AssembleScrape(beans, kOpenMetrics));
  state.counters["bytes"] = static_cast<double>(AssembleScrape(beans, kOpenMetrics).size());
}
BENCHMARK(Scrape)->Apply(Sizes);

}  // namespace
}  // namespace jvm_exporter

BENCHMARK_MAIN();
