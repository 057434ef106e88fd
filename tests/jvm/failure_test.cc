// Every way in which a JVM fails: scrapes go on, the counters show what happened, and all recovers when the JVM does.

#include <gmock/gmock.h>

#include <fstream>

#include "tests/support/faults.h"
#include "tests/support/wait.h"

namespace jvm_exporter::test {
namespace {

using testing::HasSubstr;
using testing::Not;

constexpr const char* kExhausted = "jvm_resource_exhausted_total";
constexpr const char* kPauses = "jvm_gc_pause_seconds_count";
/// The JVM also reports that it has no Metaspace for the profile of a method, but throws nothing that could be caught.
constexpr const char* kNoProfiles = "-Xint";

/// A command of tests/workloads/Exhaust.java says when it has run out, and holds on until it is told to let go.
void AwaitExhaustion(Jvm& jvm) {
  WaitUntil("the workload to run out", [&] {
    return jvm.process().Stdout().find("exhausted\n") != std::string::npos || jvm.Finished() ||
           !jvm.process().Running();
  });
}

int LetGo(Jvm& jvm) {
  jvm.Start("");
  return std::stoi(jvm.Finish());
}

/// Checks the errors that are counted while the workload holds on against those that it caught, and then the recovery.
void ExpectCountedAndSurvived(Jvm& jvm, const std::string& resource) {
  AwaitExhaustion(jvm);
  const Scrape during = jvm.FirstSample();
  const int caught = LetGo(jvm);
  EXPECT_GT(caught, 0);
  EXPECT_EQ(during.Value(kExhausted, {{"resource", resource}}), caught);
  EXPECT_EQ(jvm.Run("Bystander.canManage"), "true");
  EXPECT_EQ(Recovered(jvm).Sum(kExhausted), caught);
  EXPECT_EQ(jvm.Exit(), 0);
  EXPECT_THAT(jvm.process().Stderr(), Not(HasSubstr("jvm_exporter")));
}

class Exhaustion : public testing::TestWithParam<Runtime> {};
INSTANTIATE_ON(
    Exhaustion,
    Spread({{8, Gc::kParallel}, {11, Gc::kG1}, {17, Gc::kSerial}, {21, Gc::kG1}, {25, Gc::kGenerationalZgc}}));

TEST_P(Exhaustion, OfASmallHeapAsTheVeryFirstThing) {
  Jvm jvm(GetParam(), {.flags = {"-Xmx32m"}, .first = "Exhaust.heap"});
  ExpectCountedAndSurvived(jvm, "heap");
}

TEST_P(Exhaustion, OfMetaspaceAsTheVeryFirstThing) {
  Jvm jvm(GetParam(), {.flags = {"-XX:MaxMetaspaceSize=20m", kNoProfiles}, .first = "Exhaust.metaspace"});
  ExpectCountedAndSurvived(jvm, "metaspace");
}

TEST_P(Exhaustion, OfThreadsAsTheVeryFirstThing) {
  Jvm jvm(GetParam(), {.first = "Exhaust.threads"});
  ExpectCountedAndSurvived(jvm, "threads");
}

// With this much heap the application does not wait for the first sample.
class LargerHeap : public testing::TestWithParam<Runtime> {};
INSTANTIATE_ON(LargerHeap, Spread({{8, Gc::kCms}, {17, Gc::kG1}, {25, Gc::kSerial}}));

TEST_P(LargerHeap, IsExhaustedAsTheVeryFirstThing) {
  Jvm jvm(GetParam(), {.first = "Exhaust.heap"});
  ExpectCountedAndSurvived(jvm, "heap");
}

TEST(APreTouchedHeap, IsNotLeftToTheApplicationBeforeTheFirstSample) {
  Jvm jvm(DefaultRuntime(), {.flags = {"-Xms256m", "-Xmx256m", "-XX:+AlwaysPreTouch", "-verbose:class"}});
  const std::string loaded = jvm.process().Stdout();
  EXPECT_LT(loaded.find("sun.management.MemoryPoolImpl"), loaded.find(" Workload "));
}

TEST(ARunningJvm, RunsOutOfEachResource) {
  const std::pair<const char*, const char*> commands[] = {
      {"heap", "heap"}, {"metaspace", "metaspace"}, {"threads", "threads"}, {"arrayLength", "other"}};
  for (const auto& [command, resource] : commands) {
    SCOPED_TRACE(command);
    Jvm jvm(DefaultRuntime(), {.flags = {"-Xmx32m", "-XX:MaxMetaspaceSize=20m", kNoProfiles}});
    jvm.Start(std::string("Exhaust.") + command);
    ExpectCountedAndSurvived(jvm, resource);
  }
}

class FullHeap : public testing::TestWithParam<Runtime> {};
INSTANTIATE_ON(FullHeap, Spread({{8, Gc::kSerial}, {17, Gc::kG1}, {25, Gc::kParallel}}));

TEST_P(FullHeap, InADeathSpiralIsStillReported) {
  Jvm jvm(GetParam(), {.flags = {"-Xmx16m"}});
  jvm.Start("Exhaust.spiral");
  AwaitExhaustion(jvm);
  const double pauses = jvm.Scrape().Sum(kPauses);
  const Scrape during = jvm.ScrapeUntil("the spiral", [&](const Scrape& s) { return s.Sum(kPauses) >= pauses + 20; });
  EXPECT_EQ(during.Value("jvm_memory_threshold_exceeded", {{"threshold", "old_after_gc"}}), 1);
  EXPECT_GT(during.Value("jvm_memory_used_bytes", {{"area", "heap"}}), 12 * kMiB);

  const int caught = LetGo(jvm);
  const Scrape after = Recovered(jvm);
  EXPECT_EQ(after.Sum(kExhausted), caught);
  EXPECT_EQ(after.Value("jvm_memory_threshold_exceeded", {{"threshold", "old_after_gc"}}), 0);
  EXPECT_EQ(after.Value("jvm_memory_threshold_crossings_total", {{"threshold", "old_after_gc"}}), 1);
}

// The JVM has stack traces for only four such errors, so a sampler that kept trying would use them up.
TEST_P(FullHeap, ThatIsIdleSeesNoCollectionAndItsNextErrorKeepsItsStackTrace) {
  Jvm jvm(GetParam(), {.flags = {"-Xmx16m"}, .gc_log = true});
  jvm.Start("Exhaust.heapTwice");
  AwaitExhaustion(jvm);
  jvm.FreshScrape("sampler");
  const std::string log = jvm.GcLogText();
  const Scrape idle = jvm.FreshScrape("sampler");
  EXPECT_EQ(jvm.GcLogText(), log);
  EXPECT_GT(idle.Value("jvm_exporter_collector_age_seconds", {{"collector", "memory"}}), 2);
  EXPECT_GT(LetGo(jvm), 0);
}

TEST(TheSampler, DoesNotCountItsOwnOutOfMemoryError) {
  const TempDir faults;
  Jvm jvm(DefaultRuntime(), {.flags = {TestAgent("pool_fault_agent", faults.path())}});
  faults.Write("out_of_memory", "");
  const Scrape during = jvm.ScrapeUntil("the error", [](const Scrape& s) { return Failures(s).contains("memory"); });
  EXPECT_EQ(Failures(during).at("memory"), "java.lang.OutOfMemoryError");
  std::filesystem::remove(faults / "out_of_memory");
  EXPECT_EQ(Recovered(jvm).Value(kExhausted, {{"resource", "heap"}}), 0);
}

TEST(NativeMemory, RunsOutForTheExporterAndComesBack) {
  const TempDir faults;
  // So that the JVM starts no thread of its own meanwhile, whose thread-local storage would fail too.
  Jvm jvm(DefaultRuntime(Gc::kSerial),
          {.flags = {"-Xint"},
           .environment = {"LD_PRELOAD=" + TestLibrary("malloc_fault"), "MALLOC_FAULT=" + (faults / "on")}});
  faults.Write("on", "");
  // Long enough for the sampler to have its turn, which nothing can show just now.
  for (int turn = 0; turn < 8; ++turn) {
    EXPECT_NE(Get(jvm.port().number(), "/metrics").status, 200);
    jvm.Run("Heap.serve 2 1 100");
    jvm.Run("Heap.gc 1");
  }
  std::filesystem::remove(faults / "on");
  EXPECT_EQ(Recovered(jvm).Value(kPauses, {{"gc", "MarkSweepCompact"}}), 8);
  EXPECT_EQ(jvm.Exit(), 0);
}

class SafepointStall : public testing::TestWithParam<Runtime> {};
INSTANTIATE_ON(SafepointStall, Runtimes({Gc::kSerial}));

TEST_P(SafepointStall, ShowsWhileItLastsAndMakesTheJvmUnready) {
  Jvm jvm(GetParam(), {.flags = {"-Xbatch", "-XX:-TieredCompilation", "-XX:-UseCountedLoopSafepoints"},
                       .config = "ready_stall_limit: 200ms\n"});
  const std::uint16_t port = jvm.port().number();
  const std::string flag = jvm.files().Write("flag", "0");
  jvm.Start("Stall.until " + flag);
  // On a busy machine an ordinary safepoint can look like a stall for a moment, but it ends by itself.
  const Scrape during = jvm.ScrapeUntil("the stall", [&](const Scrape& scrape) {
    return scrape.Sum("jvm_stalled_seconds") > 0.2 && jvm.process().Stdout().find("spinning") != std::string::npos;
  });
  WaitUntil("/-/ready to say so", [&] { return Get(port, "/-/ready").status == 503; });
  EXPECT_EQ(Get(port, "/-/healthy").status, 200);
  EXPECT_EQ(jvm.Scrape().Sum(kPauses, {{"gc", "MarkSweepCompact"}}), 0);

  std::fstream(flag) << '1';
  jvm.Finish();
  WaitUntil("/-/ready to recover", [&] { return Get(port, "/-/ready").status == 200; });
  const Scrape after = Recovered(jvm);
  EXPECT_GE(after.Value("jvm_safepoint_seconds_total"), during.Value("jvm_stalled_seconds"));
  EXPECT_GT(after.Value("jvm_safepoint_sync_seconds_total"), 0.1);
  EXPECT_EQ(after.Sum(kPauses, {{"gc", "MarkSweepCompact"}}), 1);
}

}  // namespace
}  // namespace jvm_exporter::test
