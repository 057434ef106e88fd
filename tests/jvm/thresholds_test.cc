#include <gmock/gmock.h>

#include "tests/support/jvm.h"

namespace jvm_exporter::test {
namespace {

constexpr const char* kCrossings = "jvm_memory_threshold_crossings_total";
constexpr const char* kExceeded = "jvm_memory_threshold_exceeded";
constexpr const char* kExact = "jvm_memory_threshold_exact";

Labels Named(const char* threshold) { return {{"threshold", threshold}}; }

/// With these an array of 60 MiB goes straight to the old pool.
JvmOptions SmallEden() {
  return {.flags = {"-Xms128m", "-Xmn16m"}, .config = R"(
thresholds:
  - {name: spike, pool: old, above: 50m}
  - {name: heap_spike, pool: heap, above: 50m}
  - {name: leak, pool: old, kind: collection_usage, above: 50m}
)"};
}

using ExactThresholds = testing::TestWithParam<Runtime>;

TEST_P(ExactThresholds, CountEverySpikeBetweenTwoScrapes) {
  Jvm jvm(GetParam(), SmallEden());
  const Scrape before = jvm.Scrape();
  jvm.Run("Heap.spike 60 20");
  const Scrape after = jvm.Scrape();

  EXPECT_EQ(before.Value(kCrossings, Named("spike")), 0);
  EXPECT_EQ(after.Value(kCrossings, Named("spike")), 20);
  EXPECT_EQ(after.Value(kCrossings, Named("heap_spike")), 20);
  EXPECT_EQ(after.Value(kCrossings, Named("leak")), 0);
  EXPECT_EQ(after.Sum(kExceeded), 0);
  EXPECT_EQ(after.Sum(kExact), 3);
  EXPECT_GT(after.Value("jvm_memory_threshold_last_crossing_timestamp_seconds", Named("spike")),
            after.Value("process_start_time_seconds") - 1);
  const Labels old = {{"pool", after.Select(kCrossings, Named("spike")).at(0).labels.at("pool")}};
  for (const char* peak : {"jvm_memory_pool_peak_used_bytes", "jvm_memory_pool_recent_peak_used_bytes",
                           "jvm_memory_pool_before_collection_used_bytes"}) {
    EXPECT_NEAR(after.Value(peak, old), 62 * kMiB, 2 * kMiB) << peak;
  }
  EXPECT_LT(after.Value("jvm_memory_pool_used_bytes", old), 5 * kMiB);
}

TEST_P(ExactThresholds, CountRetainedMemoryOnce) {
  Jvm jvm(GetParam(), SmallEden());
  jvm.Run("Heap.retain 60");
  jvm.Run("Heap.gc 5");
  const Scrape retained = jvm.Scrape();
  EXPECT_EQ(retained.Value(kCrossings, Named("leak")), 1);
  EXPECT_EQ(retained.Value(kCrossings, Named("spike")), 1);
  EXPECT_EQ(retained.Value(kExceeded, Named("leak")), 1);

  jvm.Run("Heap.release");
  jvm.Run("Heap.gc 1");
  EXPECT_EQ(jvm.Scrape().Sum(kExceeded), 0);
}

INSTANTIATE_ON(ExactThresholds, Runtimes({Gc::kSerial, Gc::kParallel, Gc::kG1}));

using ProbedThresholds = testing::TestWithParam<Runtime>;

TEST_P(ProbedThresholds, SeeASpikeAtItsPausesAndClaimNoMore) {
  Jvm jvm(GetParam(), {.flags = {"-Xmx1g"}, .config = "thresholds: [{name: t, pool: heap, above: 50m}]"});
  jvm.Run("Heap.spike 60 5");
  const Scrape scrape = jvm.Scrape();
  EXPECT_THAT(scrape.Value(kCrossings), testing::AllOf(testing::Ge(1), testing::Le(5)));
  EXPECT_EQ(scrape.Value(kExact), 0);
}

INSTANTIATE_ON(ProbedThresholds,
               Runtimes({Gc::kZgc, Gc::kGenerationalZgc, Gc::kShenandoah, Gc::kGenerationalShenandoah}));

using G1Cycles = testing::TestWithParam<Runtime>;

TEST_P(G1Cycles, TestWhatTheyLeaveWithNoFullCollection) {
  JvmOptions options = SmallEden();
  options.flags.insert(options.flags.end(),
                       {"-Xmx256m", "-XX:+ExplicitGCInvokesConcurrent", "-XX:MaxTenuringThreshold=0"});
  Jvm jvm(GetParam(), options);
  jvm.Run("Heap.retain 60");
  jvm.Run("Heap.gc 4");
  const Scrape scrape = jvm.Scrape();

  EXPECT_EQ(scrape.Value("jvm_gc_compactions_total"), 0);
  EXPECT_EQ(scrape.Value(kCrossings, Named("leak")), 1);
  EXPECT_NEAR(scrape.Value("jvm_gc_live_data_bytes"), 62 * kMiB, 3 * kMiB);
}

INSTANTIATE_ON(G1Cycles, Runtimes({Gc::kG1}));

using NonHeapThresholds = testing::TestWithParam<Runtime>;

TEST_P(NonHeapThresholds, WorkOnMetaspaceAndTheCodeCache) {
  Jvm jvm(GetParam(), {.flags = {"-XX:MaxMetaspaceSize=100m", "-XX:ReservedCodeCacheSize=240m"}, .config = R"(
thresholds:
  - {name: classes, pool: metaspace, above: 10%}
  - {name: code, pool: code_cache, above: 0.1%}
  - {name: much_code, pool: code_cache, above: 50%}
)"});
  const Labels metaspace = {{"threshold", "classes"}, {"pool", "Metaspace"}};
  EXPECT_EQ(jvm.Scrape().Value(kCrossings, metaspace), 0);
  jvm.Run("Loaders.keep 1200");
  const Scrape scrape = jvm.FreshScrape();

  EXPECT_EQ(scrape.Value("jvm_memory_threshold_bytes", metaspace), 10 * kMiB);
  EXPECT_EQ(scrape.Value(kCrossings, metaspace), 1);
  EXPECT_EQ(scrape.Value(kCrossings, {{"pool", "Compressed Class Space"}}), 0);
  EXPECT_NEAR(scrape.Value("jvm_memory_threshold_bytes", Named("much_code")), 120 * kMiB, kMiB / 8);
  EXPECT_EQ(scrape.Value(kCrossings, Named("code")), 1);
  EXPECT_EQ(scrape.Value(kCrossings, Named("much_code")), 0);
  EXPECT_EQ(scrape.Sum(kExact), 0);
}

INSTANTIATE_ON(NonHeapThresholds, Runtimes({Gc::kG1}, {8, 25}));

using MetaspaceLimit = testing::TestWithParam<Runtime>;

TEST_P(MetaspaceLimit, IsCrossedBeforeSmallLoadersReachItAndNotOnceTheyHaveGone) {
  Jvm jvm(GetParam(), {.flags = {"-XX:MaxMetaspaceSize=40m"},
                       .config = "extra_thresholds: [{name: size, pool: Metaspace, above: 36m}]"});
  const Labels percent = {{"threshold", "metaspace"}, {"pool", "Metaspace"}};
  jvm.Start("Exhaust.metaspace");
  const Scrape full =
      jvm.ScrapeUntil("the error", [](const Scrape& now) { return now.Sum("jvm_resource_exhausted_total") > 0; });
  EXPECT_EQ(full.Value(kCrossings, percent), 1);
  EXPECT_EQ(full.Sum(kCrossings, Named("size")), 0);
  EXPECT_LT(full.Value("jvm_memory_pool_peak_used_bytes", {{"pool", "Metaspace"}}), 0.9 * 40 * kMiB);

  jvm.process().Write("x");
  jvm.Finish();
  jvm.Run("Loaders.churn 30000");
  jvm.Run("Heap.gc 1");
  EXPECT_EQ(jvm.FreshScrape().Value(kExceeded, percent), 0);
}

INSTANTIATE_ON(MetaspaceLimit, Runtimes({Gc::kG1}));

TEST(UselessThresholds, AreEachWarnedOfOnce) {
  Jvm jvm(DefaultRuntime(), {.config = R"(
thresholds:
  - {name: a, pool: G1 Eden Space, above: 90%}
  - {name: b, pool: PS Old Gen, above: 1g}
  - {name: c, pool: G1 Eden Space, above: 1g}
)"});
  EXPECT_THAT(jvm.FreshScrape().ValuesOf(kCrossings, "threshold"), testing::ElementsAre("c"));
  EXPECT_THAT(jvm.process().Stderr(),
              testing::MatchesRegex("jvm_exporter: threshold 'a' [^\n]*no max[^\n]*\n"
                                    "jvm_exporter: threshold 'b' [^\n]*'PS Old Gen'[^\n]*G1 Old Gen[^\n]*\n"));
}

}  // namespace
}  // namespace jvm_exporter::test
