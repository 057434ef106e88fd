// Workloads that the code was not designed for. Besides what each test says, all its figures must be the GC log's.

#include <gmock/gmock.h>

#include "tests/support/faults.h"
#include "tests/support/trial.h"

namespace jvm_exporter::test {
namespace {

using testing::AllOf;
using testing::Ge;
using testing::Le;

constexpr const char* kLive = "jvm_gc_live_data_bytes";
constexpr const char* kExact = "jvm_memory_threshold_exact";
constexpr const char* kDefault = "old_after_gc";

Outcome Agreed(const Plan& plan) {
  Outcome outcome = RunPlan(plan);
  EXPECT_THAT(Disagreements(plan, outcome), testing::IsEmpty()) << plan.Text() << '\n' << outcome.log_text;
  return outcome;
}

double Crossings(const Scrape& scrape, const std::string& threshold) {
  return scrape.Value("jvm_memory_threshold_crossings_total", {{"threshold", threshold}});
}

Strings Then(Strings script, int times, const Strings& repeated) {
  for (; times > 0; --times) script.insert(script.end(), repeated.begin(), repeated.end());
  return script;
}

using Seed = testing::TestWithParam<std::uint32_t>;

TEST_P(Seed, AgreesWithTheGcLog) {
  const std::optional<Plan> plan = DrawPlan(GetParam());
  if (!plan) GTEST_SKIP() << "its JDK is not installed";
  Agreed(*plan);
}

// Each of the last eight has found a fault. scripts/differential runs hundreds.
INSTANTIATE_TEST_SUITE_P(Drawn, Seed, testing::Values(1, 2, 3, 4, 5, 13, 23, 38, 46, 52, 90, 169, 331),
                         testing::PrintToStringParamName());

using TwoGenerations = testing::TestWithParam<Runtime>;

TEST_P(TwoGenerations, DoNotTakeTheAllocationThatFailedForLiveData) {
  const Limit left{"old", "collection_usage", 250};
  const Limit spike{"old", "usage", 280};
  const Outcome outcome = Agreed({GetParam(),
                                  {"-Xms512m", "-Xmx512m"},
                                  {left, spike},
                                  {"Shapes.keep 120", "Heap.gc 1", "Shapes.big 180", "Shapes.big 180"}});
  const Scrape& scrape = outcome.scrapes[3];
  // Parallel may leave some dead objects in place.
  EXPECT_THAT(scrape.Value(kLive) / kMiB, AllOf(Ge(120), Le(150)));
  EXPECT_EQ(Crossings(scrape, left.Name()), 0);
  EXPECT_EQ(Crossings(scrape, kDefault), 0);
  EXPECT_EQ(Crossings(outcome.scrapes.back(), spike.Name()), 2);
  EXPECT_EQ(scrape.Value(kExact, {{"threshold", left.Name()}}), 1);
}

TEST_P(TwoGenerations, HaveRoomForTheSamplerWhileEdenHas) {
  Jvm jvm(GetParam(), {.flags = {"-Xms256m", "-Xmx256m"}, .config = "collectors: {deadlocks: {period: 1s}}"});
  jvm.Run("Shapes.keep 163");
  jvm.Run("Heap.gc 1");
  const Scrape scrape = jvm.Scrape();
  const Labels old = {{"pool", GetParam().gc == Gc::kSerial ? "Tenured Gen" : "PS Old Gen"}};
  ASSERT_GT(scrape.Value(kLive), 0.95 * scrape.Value("jvm_memory_pool_max_bytes", old));
  jvm.Run("Locks.deadlockMonitors");
  jvm.ScrapeUntil("the deadlock", [](const Scrape& now) { return now.Sum("jvm_threads_deadlocked") == 2; });
}

INSTANTIATE_ON(TwoGenerations, Runtimes({Gc::kSerial, Gc::kParallel}));

using DividedHeap = testing::TestWithParam<Runtime>;

TEST_P(DividedHeap, CrossesTheDefaultInALeakAndNotWith60PercentLive) {
  const Outcome outcome =
      Agreed({GetParam(),
              {"-Xms256m", "-Xmx256m", "-XX:NewRatio=2"},
              {},
              {"Shapes.keep 150", "Shapes.run 400 2 0 0 2", "Heap.gc 1", "Shapes.run 400 2 12 0 0"}});
  const Scrape& healthy = outcome.scrapes[2];
  const Labels old = {{"pool", healthy.Select(kExact, {{"threshold", kDefault}}).at(0).labels.at("pool")}};
  EXPECT_GT(healthy.Value(kLive), 0.85 * healthy.Value("jvm_memory_pool_max_bytes", old));
  EXPECT_EQ(Crossings(healthy, kDefault), 0);
  EXPECT_EQ(outcome.scrapes[3].Value("jvm_memory_threshold_exceeded", {{"threshold", kDefault}}), 1);
}

INSTANTIATE_ON(DividedHeap, Spread({{8, Gc::kParallel},
                                    {17, Gc::kParallel},
                                    {25, Gc::kParallel},
                                    {21, Gc::kSerial},
                                    {8, Gc::kCms},
                                    {11, Gc::kCms}}));

TEST(SwappedYoungCollectors, AreKnownOnJdk8) {
  const std::vector<Runtime> jdk8 = Runtimes({Gc::kSerial}, {8});
  if (jdk8.empty()) GTEST_SKIP() << "JDK 8 is not installed";
  const Strings script = {"Shapes.keep 40", "Shapes.run 200 10 0 0 0"};
  const Scrape serial = Agreed({{jdk8[0].jdk, Gc::kDefault}, {"-XX:+UseParNewGC"}, {}, script}).scrapes.back();
  EXPECT_THAT(serial.ValuesOf("jvm_gc_pause_seconds_count", "gc"), testing::ElementsAre("MarkSweepCompact", "ParNew"));
  EXPECT_EQ(serial.Value(kExact, {{"threshold", kDefault}}), 1);
  const Scrape cms = Agreed({{jdk8[0].jdk, Gc::kCms}, {"-XX:-UseParNewGC"}, {}, script}).scrapes.back();
  EXPECT_THAT(cms.ValuesOf("jvm_gc_pause_seconds_count", "gc"), testing::ElementsAre("ConcurrentMarkSweep", "Copy"));
}

using G1 = testing::TestWithParam<Runtime>;

TEST_P(G1, HasNoMoreLiveDataThanUsageOnceItHasFreedMostOfIt) {
  const Outcome outcome = Agreed({GetParam(),
                                  {"-Xms256m", "-Xmx256m", "-XX:MaxTenuringThreshold=0"},
                                  {},
                                  {"Shapes.keep 200", "Heap.gc 1", "Shapes.keep 30", "Shapes.run 600 0 0 0 1"}});
  EXPECT_GT(outcome.scrapes[1].Value(kLive), 200 * kMiB);
  EXPECT_LT(outcome.scrapes[3].Value(kLive), 60 * kMiB);
}

TEST_P(G1, CountsWhatIsPromotedWhileHumongousArraysAreFreed) {
  const Outcome outcome = Agreed({GetParam(),
                                  {"-Xms512m", "-Xmx512m", "-Xmn16m", "-XX:MaxTenuringThreshold=0"},
                                  {},
                                  {"Shapes.run 200 0 50 1024 0", "Shapes.run 32 0 0 0 0"}});
  // G1 pads what it copies.
  EXPECT_THAT(outcome.scrapes[1].Sum("jvm_gc_promoted_bytes_total") / kMiB, AllOf(Ge(100), Le(120)));
}

TEST_P(G1, SeesALeakWithoutPerfDataBeforeAnyFullCollection) {
  const Limit left{"old", "collection_usage", 125};
  const Outcome outcome = Agreed(
      {GetParam(),
       {"-Xms256m", "-Xmx256m", "-XX:-UsePerfData", "-XX:+ExplicitGCInvokesConcurrent", "-XX:MaxTenuringThreshold=0"},
       {left},
       {"Load.crowdSafepoints", "Shapes.keep 100", "Heap.gc 3", "Shapes.keep 150", "Heap.gc 3"}});
  EXPECT_THAT(outcome.log_text, testing::Not(testing::ContainsRegex("Full GC|Pause Full")));
  EXPECT_EQ(Crossings(outcome.scrapes[2], left.Name()), 0);
  EXPECT_EQ(Crossings(outcome.scrapes[4], left.Name()), 1);
  EXPECT_THAT(outcome.scrapes[4].Value(kLive) / kMiB, AllOf(Ge(150), Le(180)));
}

TEST_P(G1, CountsEverySpikeThatIsSmallerThanARegion) {
  const Limit spike{"heap", "usage", 50};
  const Outcome outcome = Agreed({GetParam(),
                                  {"-Xms512m", "-Xmx512m", "-Xmn256m", "-XX:G1HeapRegionSize=16m", "-Xshare:off",
                                   "-XX:-ResizeTLAB", "-XX:TLABSize=64k"},
                                  {spike},
                                  Then({"Shapes.keep 40", "Heap.gc 1"}, 10, {"Shapes.run 12 0 0 0 0", "Heap.gc 1"})});
  const Scrape& scrape = outcome.scrapes.back();
  EXPECT_EQ(Crossings(scrape, spike.Name()), 10);
  EXPECT_EQ(scrape.Value(kExact, {{"threshold", spike.Name()}}), 1);
}

INSTANTIATE_ON(G1, Runtimes({Gc::kG1}));

using ConcurrentCollector = testing::TestWithParam<Runtime>;

TEST_P(ConcurrentCollector, DoesNotTakeWhatWasAllocatedDuringACycleForLiveData) {
  // The cycle marks with one thread, and finds nothing but what is live and what came after it began.
  Jvm jvm(GetParam(), {.flags = {"-Xms1g", "-Xmx1g", "-XX:ConcGCThreads=1"}});
  jvm.Run("Shapes.keep 100");
  const std::string pool = GetParam().gc == Gc::kZgc ? "ZHeap" : "Shenandoah";
  const auto at_end = [&](const Scrape& scrape) {
    return scrape.Value("jvm_memory_pool_collection_used_bytes", {{"pool", pool}});
  };
  jvm.ScrapeUntil("a cycle with allocations in it", [&](const Scrape& scrape) {
    if (scrape.Has(kLive) && at_end(scrape) - scrape.Value(kLive) >= 16 * kMiB) return true;
    jvm.Run("Shapes.collectWhileAllocating 64");
    jvm.FreshScrape("gc_collections");
    return false;
  });
  EXPECT_GE(jvm.Scrape().Value(kLive), 100 * kMiB);
}

TEST_P(ConcurrentCollector, CrossesTheDefaultInALeakAndNotWithChurn) {
  // In bursts, because on an overloaded machine steady churn outruns the collector and does fill the heap.
  const Outcome outcome = Agreed({GetParam(),
                                  {"-Xms512m", "-Xmx512m"},
                                  {},
                                  Then({"Shapes.keep 325"}, 10, {"Shapes.collectWhileAllocating 80", "Heap.gc 1"})});
  EXPECT_EQ(Crossings(outcome.scrapes.back(), kDefault), 0);
  Jvm leaking(GetParam(), {.flags = {"-Xmx512m"}});
  leaking.Run(GetParam().gc == Gc::kZgc && GetParam().jdk.version > 11 ? "Shapes.keep 462" : "Shapes.keep 440");
  leaking.Run("Heap.gc 1");
  leaking.ScrapeUntil("the crossing", [](const Scrape& scrape) { return Crossings(scrape, kDefault) == 1; });
}

INSTANTIATE_ON(ConcurrentCollector, Runtimes({Gc::kZgc, Gc::kShenandoah}));

using Shenandoah = testing::TestWithParam<Runtime>;

TEST_P(Shenandoah, CountsFullCollectionsAndNamesTheirCause) {
  const Outcome outcome = Agreed({GetParam(),
                                  {"-Xms256m", "-Xmx256m", "-XX:-ExplicitGCInvokesConcurrent"},
                                  {},
                                  {"Load.crowdSafepoints", "Heap.gc 1", "Shapes.big 70", "Shapes.big 190"}});
  const Scrape& scrape = outcome.scrapes.back();
  EXPECT_GE(scrape.Value("jvm_gc_compactions_total"), 3);
  EXPECT_EQ(scrape.Value("jvm_gc_cause_pauses_total", {{"cause", "System.gc()"}}), 3);
  EXPECT_FALSE(scrape.Has("jvm_gc_cause_pauses_total", {{"cause", "other"}}));
}

INSTANTIATE_ON(Shenandoah, Runtimes({Gc::kShenandoah, Gc::kGenerationalShenandoah}));

}  // namespace
}  // namespace jvm_exporter::test
