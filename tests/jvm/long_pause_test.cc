#include <gtest/gtest.h>

#include <thread>

#include "tests/support/freezer.h"

namespace jvm_exporter::test {
namespace {

using LongPause = testing::TestWithParam<Runtime>;

TEST_P(LongPause, IsReportedWhileItLasts) {
  const Freezer freezer;
  Jvm jvm(GetParam(), {.environment = {freezer.environment()}});
  freezer.Freeze(jvm);

  // Scrape throws unless it is answered.
  double stalled = 0;
  while (stalled < 3) {
    const double now = jvm.Scrape().Value("jvm_stalled_seconds");
    ASSERT_GT(now, stalled);
    stalled = now;
    std::this_thread::sleep_for(std::chrono::milliseconds(50));
  }
  EXPECT_FALSE(jvm.Finished());
  EXPECT_GE(jvm.Scrape().Value("jvm_exporter_collector_age_seconds", {{"collector", "memory"}}), 3);

  freezer.Thaw(jvm);
  const Scrape after = jvm.ScrapeUntil("the stall to end",
                                       [](const Scrape& scrape) { return scrape.Value("jvm_stalled_seconds") == 0; });
  EXPECT_GE(after.Sum("jvm_gc_recent_longest_pause_seconds"), 3);
  EXPECT_EQ(after.Sum("jvm_gc_pause_seconds_count") - after.Sum("jvm_gc_pause_seconds_bucket", {{"le", "2.5"}}), 1);
  jvm.FreshScrape();
}

std::vector<Runtime> EachJdkAndEachKindOfCollector() {
  std::vector<Runtime> runtimes = Runtimes({Gc::kG1});
  for (const Runtime& other : Runtimes({Gc::kSerial, Gc::kGenerationalZgc, Gc::kShenandoah}, {25})) {
    runtimes.push_back(other);
  }
  return runtimes;
}

INSTANTIATE_ON(LongPause, EachJdkAndEachKindOfCollector());

}  // namespace
}  // namespace jvm_exporter::test
