// A lane that blocks holds up no other, and a source that fails leaves nothing stale behind.

#include <gmock/gmock.h>

#include "tests/support/faults.h"
#include "tests/support/freezer.h"

namespace jvm_exporter::test {
namespace {

using testing::ElementsAre;

double Age(const Scrape& scrape, const std::string& source) {
  return scrape.Value("jvm_exporter_collector_age_seconds", {{"collector", source}});
}

class Lanes : public testing::TestWithParam<Runtime> {};
INSTANTIATE_ON(Lanes, Spread({{11, Gc::kSerial}, {17, Gc::kG1}, {25, Gc::kParallel}}));

TEST_P(Lanes, WhatNeedsOnlyTheKernelOrTheDiskGoesOnInAFreeze) {
  const Freezer freezer;
  const std::string config = "thresholds: [{name: all, pool: container, above: 1KiB}]\n";
  Jvm jvm(GetParam(), {.config = config, .environment = {freezer.environment()}});
  freezer.Freeze(jvm);
  const double cpu = jvm.FreshScrape("cpu_roles").Sum("jvm_cpu_role_seconds_total", {{"role", "exporter"}});
  jvm.FreshScrape("container");
  jvm.files().Write("config.yaml", config + "legacy_names: true");
  const Scrape frozen = jvm.ScrapeUntil("the edit", [](const Scrape& scrape) { return scrape.Has("jvm_info"); });

  EXPECT_GT(frozen.Sum("jvm_cpu_role_seconds_total", {{"role", "exporter"}}), cpu);
  EXPECT_GT(Age(frozen, "sampler"), frozen.Value("jvm_stalled_seconds") - 1);
  EXPECT_GT(frozen.Value("jvm_stalled_seconds"), 3);
  freezer.Thaw(jvm);
}

TEST(AFailedSource, OfPoolsShowsOnlyThoseThatTheProbesStillRead) {
  const TempDir faults;
  Jvm jvm(DefaultRuntime(), {.flags = {TestAgent("pool_fault_agent", faults.path())}});
  const auto pools = [](const Scrape& scrape) { return scrape.ValuesOf("jvm_memory_pool_used_bytes", "pool"); };
  const std::set<std::string> all = pools(jvm.Scrape());
  faults.Write("error_without_collection", "");
  const Scrape during = jvm.ScrapeUntil("the error", [](const Scrape& s) { return Failures(s).contains("memory"); });
  const Scrape failed = jvm.Scrape();
  EXPECT_THAT(pools(failed), ElementsAre("G1 Eden Space", "G1 Old Gen", "G1 Survivor Space"));
  EXPECT_THAT(failed.ValuesOf("jvm_memory_used_bytes", "area"), ElementsAre("heap"));
  EXPECT_FALSE(failed.Has("jvm_memory_threshold_exceeded", {{"threshold", "code_cache"}}));
  EXPECT_TRUE(failed.Has("jvm_memory_threshold_crossings_total", {{"threshold", "code_cache"}}));

  jvm.Run("Heap.spike 40 1");
  jvm.Run("Heap.retain 20");
  jvm.ScrapeUntil("the probes to follow the heap", [&](const Scrape& scrape) {
    return scrape.Sum("jvm_memory_used_bytes") > during.Sum("jvm_memory_used_bytes", {{"area", "heap"}}) + 15 * kMiB;
  });
  std::filesystem::remove(faults / "error_without_collection");
  const Scrape after = Recovered(jvm);
  EXPECT_EQ(pools(after), all);
  EXPECT_TRUE(after.Has("jvm_memory_threshold_exceeded", {{"threshold", "code_cache"}}));
}

class StartUp : public testing::TestWithParam<Runtime> {};
INSTANTIATE_ON(StartUp, Runtimes({Gc::kG1}));

// Other tests take the second of these paths, unless they ask for a small heap.
TEST_P(StartUp, GivesAWholeFirstSampleWhetherMainWaitsForItOrNot) {
  Jvm small(GetParam(), {.flags = {"-Xmx128m", "-verbose:class"}});
  const std::string loaded = small.process().Stdout();
  EXPECT_LT(loaded.find("sun.management.MemoryPoolImpl"), loaded.find(" Workload "));
  Jvm large(GetParam());
  const auto sources = [](const Jvm& jvm) {
    return jvm.Scrape().ValuesOf("jvm_exporter_collector_success", "collector");
  };
  EXPECT_EQ(sources(small), sources(large));
  for (Jvm* jvm : {&small, &large}) {
    jvm->Run("Heap.gc 2");
    EXPECT_EQ(jvm->Scrape().Value("jvm_gc_compactions_total"), 2);
    EXPECT_THAT(Failures(jvm->Scrape()), testing::IsEmpty());
    EXPECT_EQ(jvm->Exit(), 0);
    EXPECT_EQ(jvm->process().Stderr(), "");
  }
}

}  // namespace
}  // namespace jvm_exporter::test
