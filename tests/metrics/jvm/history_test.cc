#include "metrics/jvm/history.h"

#include <gmock/gmock.h>

#include <cmath>

#include "metrics/catalog/gc.h"
#include "metrics/catalog/runtime.h"

namespace jvm_exporter::test {
namespace {

using namespace std::chrono_literals;

TEST(History, KeepsAnHourAndEndsWithThePresent) {
  int second = 0;
  History history(10s, [&] {
    Snapshot values;
    values.Add(family::kThreadsCurrent, {}, second);
    values.NewSeries(family::kGcCollection, {"ZGC Pauses"}).summary.sample_sum = 2;
    values.NewSeries(family::kGcCollection, {"ZGC Cycles"}).summary.sample_sum = 50;
    return values;
  });
  const auto start = History::Clock::now();
  for (; second < 7200; ++second) history.RecordIfDue(start + second * 1s);
  const std::vector<Moment> moments = history.Latest(1h);
  ASSERT_EQ(moments.size(), 361);
  EXPECT_EQ(moments.front().threads, 3600);
  EXPECT_EQ(moments.back().threads, 7200);
  EXPECT_EQ(moments.back().paused, 2);
  EXPECT_TRUE(std::isnan(moments.back().heap_used));
  EXPECT_EQ(history.Latest(0s).size(), 1);
}

}  // namespace
}  // namespace jvm_exporter::test
