#include "metrics/model/snapshot.h"

#include <gmock/gmock.h>

#include "metrics/catalog/memory.h"
#include "metrics/catalog/runtime.h"
#include "metrics/model/registry.h"
#include "tests/support/fixed_subject.h"
#include "tests/support/scrape.h"

namespace jvm_exporter::test {
namespace {

using prometheus::MetricType;

TEST(Snapshot, FindsEachOfManyFamiliesMadeAtRunTime) {
  constexpr int kFamilies = 5'000;
  Snapshot snapshot;
  for (const char* round : {"first", "second"}) {
    for (int i = 0; i < kFamilies; ++i) {
      snapshot.Adopt({"made_" + std::to_string(i), "", MetricType::Gauge, {{.label = {{"round", round}}}}});
    }
  }
  int families = 0;
  snapshot.ForEach([&](const Family& family, SeriesSpan series) {
    EXPECT_EQ(family.name, "made_" + std::to_string(families++));
    EXPECT_EQ(series.size(), 2);
  });
  EXPECT_EQ(families, kFamilies);
}

TEST(Snapshot, RefusesAFamilyThatWouldSpoilTheScrape) {
  Snapshot snapshot;
  snapshot.Add(family::kThreadsCurrent, {}, 1);
  const prometheus::MetricFamily bad[] = {{"a b", "", MetricType::Gauge, {{}}},
                                          {"a", "", MetricType::Gauge, {{}, {.label = {{"b=\"", ""}}}}},
                                          {"jvm_threads_current", "", MetricType::Counter, {{}}}};
  for (const prometheus::MetricFamily& family : bad) EXPECT_THROW(snapshot.Adopt(family), std::invalid_argument);
  EXPECT_EQ(Scrape(snapshot).all().size(), 1);
}

TEST(Registry, GivesLabelsInTheCatalogsOrderAndDropsWhatIsRemoved) {
  Registry registry;
  prometheus::Counter& gone = registry.AddCounter(family::kThresholdCrossings, {"a", "old", "usage"});
  registry.AddCounter(family::kThresholdCrossings, {"b", "old", "usage"}).Increment();
  registry.AddCounter(family::kThresholdCrossings, {"b", "old", "usage"}).Increment();
  registry.Remove(family::kThresholdCrossings, gone);
  EXPECT_THAT(Encode(ValuesOf(registry)),
              testing::EndsWith(
                  "counter\njvm_memory_threshold_crossings_total{threshold=\"b\",pool=\"old\",kind=\"usage\"} 2\n"));
}

}  // namespace
}  // namespace jvm_exporter::test
