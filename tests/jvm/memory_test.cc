#include <gmock/gmock.h>

#include <algorithm>

#include "tests/support/jvm.h"

namespace jvm_exporter::test {
namespace {

Scrape Truth(Jvm& jvm) {
  std::string report = jvm.Run("Truth.report");
  std::ranges::replace(report, ';', '\n');
  return Scrape(report);
}

/// Asking the MXBeans allocates, so a few values creep up. The rest are the same before and after, and must be equal.
void ExpectBetween(const Scrape& before, const Scrape& ours, const Scrape& after, const Series& series) {
  const auto [low, high] =
      std::minmax({before.Value(series.name, series.labels), after.Value(series.name, series.labels)});
  EXPECT_THAT(ours.Value(series.name, series.labels), testing::AllOf(testing::Ge(low), testing::Le(high)))
      << series.name << testing::PrintToString(series.labels);
}

using AtRest = testing::TestWithParam<Runtime>;

TEST_P(AtRest, EqualsTheMXBeans) {
  // With no compiler, and no collection but those asked for, nothing moves that the application does not.
  Jvm jvm(GetParam(), {.flags = {"-Xint", "-Xmx1g"}});
  jvm.Run("Truth.threads 20");
  jvm.Run("Heap.retain 5");
  Truth(jvm);
  jvm.Run("Heap.gc 1");
  const Scrape before = Truth(jvm);
  const Scrape ours = jvm.FreshScrape("sampler");
  const Scrape after = Truth(jvm);

  ASSERT_GT(before.all().size(), 35);
  for (const Series& series : before.all()) {
    if (series.name == "jvm_memory_pool_peak_used_bytes") {
      // The JVM looks at fewer moments than the hooks do.
      EXPECT_GE(ours.Value(series.name, series.labels), series.value);
    } else {
      ExpectBetween(before, ours, after, series);
    }
  }
  EXPECT_EQ(ours.ValuesOf("jvm_memory_pool_used_bytes", "pool"), before.ValuesOf("jvm_memory_pool_used_bytes", "pool"));
  EXPECT_EQ(ours.Value("jvm_exporter_collector_success", {{"collector", "pool_probes"}}), 1);
  EXPECT_EQ(jvm.process().Stderr().find("jvm_exporter"), std::string::npos);
}

INSTANTIATE_ON(AtRest, CollectingRuntimes());

using EveryJdk = testing::TestWithParam<Runtime>;

TEST_P(EveryJdk, ReportsItsCompilerSafepointsAndVersion) {
  Jvm jvm(GetParam());
  jvm.Run("Heap.churn 50");
  const Scrape earlier = jvm.Scrape();
  jvm.Run("Heap.gc 3");
  const double before = std::stod(jvm.Run("Truth.compilationMillis"));
  const Scrape ours = jvm.Scrape();
  const double after = std::stod(jvm.Run("Truth.compilationMillis"));

  EXPECT_GT(after, 0);
  EXPECT_THAT(ours.Value("jvm_compilation_time_seconds_total") * 1000,
              testing::AllOf(testing::Ge(before - 1), testing::Le(after + 1)));
  EXPECT_GE(ours.Value("jvm_safepoints_total"), earlier.Value("jvm_safepoints_total") + 3);
  EXPECT_GT(ours.Value("jvm_safepoint_sync_seconds_total"), earlier.Value("jvm_safepoint_sync_seconds_total"));
  EXPECT_GT(ours.Value("jvm_safepoint_seconds_total"), ours.Sum("jvm_gc_pause_seconds_sum"));
  EXPECT_TRUE(ours.Has("jvm_runtime_info", {{"version", jvm.Run("Truth.property java.runtime.version")},
                                            {"vendor", jvm.Run("Truth.property java.vm.vendor")}}));
}

TEST_P(EveryJdk, HasNoLiveDataSizeAfterOnlyYoungCollections) {
  Jvm jvm(GetParam(), {.flags = {"-Xmn16m"}});
  jvm.Run("Heap.churn 100");
  const Scrape young = jvm.Scrape();
  EXPECT_GT(young.Sum("jvm_gc_pause_seconds_count"), 0);
  EXPECT_FALSE(young.Has("jvm_gc_live_data_bytes"));

  jvm.Run("Heap.retain 20");
  jvm.Run("Heap.gc 1");
  EXPECT_NEAR(jvm.Scrape().Value("jvm_gc_live_data_bytes"), 22 * kMiB, 2 * kMiB);
}

INSTANTIATE_ON(EveryJdk, Runtimes({Gc::kG1}));

using BusyJvm = testing::TestWithParam<Runtime>;

TEST_P(BusyJvm, HasItsBytesCountedAndCrossesNoDefaultThreshold) {
  Jvm jvm(GetParam(), {.flags = {"-Xms256m", "-Xmx256m"}});
  jvm.Run("Heap.serve 600 30 3");
  jvm.Run("Heap.gc 1");
  const Scrape scrape = jvm.FreshScrape("sampler");

  EXPECT_NEAR(scrape.Value("jvm_gc_allocated_bytes_total"), 600 * kMiB, 30 * kMiB);
  EXPECT_NEAR(scrape.Sum("jvm_gc_freed_bytes_total"), 600 * kMiB, 30 * kMiB);
  EXPECT_TRUE(scrape.Has("jvm_memory_threshold_crossings_total", {{"threshold", "old_after_gc"}}));
  EXPECT_FALSE(scrape.Has("jvm_memory_threshold_crossings_total", {{"threshold", "uncollected_heap"}}));
  EXPECT_EQ(scrape.Sum("jvm_memory_threshold_crossings_total"), 0);
  EXPECT_LE(scrape.all().size(), 500);
}

INSTANTIATE_ON(BusyJvm, CollectingRuntimes());

using PauseBytes = testing::TestWithParam<Runtime>;

TEST_P(PauseBytes, GiveAllocationAndPromotionWithoutTheJvmsOwnCount) {
  Jvm jvm(GetParam(),
          {.flags = {"-Xmn32m", "-XX:MaxTenuringThreshold=0"}, .config = "collectors: {allocation: false}"});
  jvm.Run("Heap.retain 40");
  jvm.Run("Heap.churn 560");
  // The old pool has what was promoted, and on G1 a region or two from the class data archive.
  const std::string old =
      jvm.Scrape().Select("jvm_memory_threshold_bytes", {{"threshold", "old_after_gc"}}).at(0).labels.at("pool");
  const double in_old = Truth(jvm).Value("jvm_memory_pool_used_bytes", {{"pool", old}});
  EXPECT_GT(in_old, 40 * kMiB);
  EXPECT_NEAR(jvm.Scrape().Sum("jvm_gc_promoted_bytes_total"), in_old, 3 * kMiB);

  jvm.Run("Heap.gc 1");
  EXPECT_NEAR(jvm.Scrape().Value("jvm_gc_allocated_bytes_total"), 600 * kMiB, 30 * kMiB);
}

INSTANTIATE_ON(PauseBytes, Runtimes({Gc::kSerial, Gc::kParallel, Gc::kG1}, {8, 25}));

using Metaspace = testing::TestWithParam<Runtime>;

TEST_P(Metaspace, IsCurrentAfterAYoungPause) {
  Jvm jvm(GetParam(), {.flags = {"-Xmn16m"}});
  jvm.Run("Loaders.keep 100");
  const Labels pool = {{"pool", "Metaspace"}};
  const double truth = Truth(jvm).Value("jvm_memory_pool_used_bytes", pool);
  jvm.Run("Heap.churn 40");
  // The compiler frees a little of it now and then.
  EXPECT_GT(jvm.Scrape().Value("jvm_memory_pool_used_bytes", pool), truth * 0.99);
}

INSTANTIATE_ON(Metaspace, Runtimes({Gc::kSerial, Gc::kParallel, Gc::kG1, Gc::kCms}));

using Epsilon = testing::TestWithParam<Runtime>;

TEST_P(Epsilon, IsReadFromPerfData) {
  Jvm jvm(GetParam(), {.flags = {"-Xms64m", "-Xmx256m", "-XX:MaxMetaspaceSize=64m", "-Xlog:disable"}});
  Truth(jvm);
  jvm.Run("Heap.churn 10");
  EXPECT_EQ(jvm.Scrape().Sum("jvm_memory_threshold_crossings_total"), 0);
  const Scrape before = Truth(jvm);
  jvm.Run("Heap.churn 222");
  const Scrape ours = jvm.FreshScrape();
  const Scrape after = Truth(jvm);

  for (const Series& series : before.all()) {
    const auto is = [&](const char* label, const char* value) { return Labels{{label, value}} == series.labels; };
    if (!series.name.starts_with("jvm_memory_") || series.name.find("collection") != std::string::npos) continue;
    if (is("pool", "Epsilon Heap") || is("area", "heap") || is("pool", "Metaspace") ||
        is("pool", "Compressed Class Space")) {
      ExpectBetween(before, ours, after, series);
    }
  }
  // Epsilon updates its counters after each mebibyte, and hands out up to four at a time.
  const Labels heap = {{"pool", "Epsilon Heap"}};
  EXPECT_NEAR(ours.Value("jvm_memory_pool_used_bytes", heap), after.Value("jvm_memory_pool_used_bytes", heap),
              5 * kMiB);
  EXPECT_EQ(ours.Value("jvm_memory_threshold_crossings_total", heap), 1);
  EXPECT_EQ(ours.Value("jvm_memory_threshold_exact", heap), 1);
  EXPECT_TRUE(ours.Has("jvm_memory_threshold_bytes", {{"pool", "Metaspace"}}));
  EXPECT_FALSE(ours.Has("jvm_gc_pause_seconds_count"));
  EXPECT_EQ(jvm.process().Stderr(), "");
}

TEST_P(Epsilon, IsNotAllocatedInAfterStartUp) {
  Jvm jvm(GetParam(), {.flags = {"-Xlog:disable"}});
  const double before = jvm.FreshScrape("allocation").Value("jvm_gc_allocated_bytes_total");
  EXPECT_EQ(jvm.FreshScrape("allocation").Value("jvm_gc_allocated_bytes_total"), before);
}

INSTANTIATE_ON(Epsilon, Runtimes({Gc::kEpsilon}));

}  // namespace
}  // namespace jvm_exporter::test
