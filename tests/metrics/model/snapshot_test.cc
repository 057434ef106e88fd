#include "metrics/model/snapshot.h"

#include <gmock/gmock.h>

#include "metrics/catalog/memory.h"
#include "metrics/catalog/runtime.h"
#include "metrics/model/registry.h"
#include "tests/support/fixed_subject.h"
#include "tests/support/scrape.h"

namespace jvm_exporter::test {
namespace {

TEST(Snapshot, KeepsEachSeriesLabelsAsValidText) {
  Snapshot snapshot;
  snapshot.Add(family::kThresholdExceeded, {"a name of more than sixteen bytes", "", std::string_view("a\0b", 3)}, 1);
  snapshot.Add(family::kThreadsCurrent, {}, 2);
  snapshot.Add(family::kThresholdExceeded, {"b", "\xff", "c"}, 0);
  const Scrape scrape(Encode(snapshot));
  EXPECT_EQ(scrape.Value("jvm_memory_threshold_exceeded",
                         {{"threshold", "a name of more than sixteen bytes"}, {"kind", "a\ufffdb"}}),
            1);
  EXPECT_EQ(scrape.Value("jvm_memory_threshold_exceeded", {{"threshold", "b"}, {"pool", "\ufffd"}, {"kind", "c"}}), 0);
  EXPECT_EQ(scrape.Value("jvm_threads_current"), 2);
  EXPECT_THROW(snapshot.Add(family::kThreadsCurrent, {"one too many"}, 1), std::logic_error);
  EXPECT_THROW(snapshot.Add(family::kThresholdExceeded, {"too", "few"}, 1), std::logic_error);
}

TEST(Snapshot, HasNothingOfAnAdditionThatFailedHalfway) {
  Snapshot snapshot;
  snapshot.Add(family::kAreaUsed, {"heap"}, 1);
  const auto fail = [](Snapshot& out) {
    out.Add(family::kAreaUsed, {"nonheap"}, 2);
    out.Share(std::make_shared<Snapshot>(out));
    throw std::runtime_error("halfway");
  };
  EXPECT_THROW(snapshot.AddAllOrNothing(fail), std::runtime_error);
  snapshot.Add(family::kAreaUsed, {"later"}, 4);
  EXPECT_THAT(Scrape(snapshot).ValuesOf("jvm_memory_used_bytes", "area"), testing::ElementsAre("heap", "later"));
  EXPECT_EQ(snapshot.Total(family::kAreaUsed), 5);
}

TEST(Registry, GivesLabelsInTheCatalogsOrderAndOneSeriesForTheSameLabels) {
  Registry registry;
  registry.AddCounter(family::kThresholdCrossings, {"b", "old", "usage"}).Increment();
  registry.AddCounter(family::kThresholdCrossings, {"b", "old", "usage"}).Increment();
  EXPECT_THAT(Encode(ValuesOf(registry)),
              testing::EndsWith(
                  "counter\njvm_memory_threshold_crossings_total{threshold=\"b\",pool=\"old\",kind=\"usage\"} 2\n"));
}

}  // namespace
}  // namespace jvm_exporter::test
