// A leak is named by its line, and looking for it does no harm.

#include <gmock/gmock.h>

#include <cstdlib>

#include "tests/support/faults.h"
#include "tests/support/tomcat.h"
#include "tests/support/wait.h"

namespace jvm_exporter::test {
namespace {

using nlohmann::json;
using testing::ContainsRegex;
using testing::HasSubstr;
using testing::IsEmpty;
using testing::Not;

constexpr const char* kSuspect = "jvm_incident_suspect_info";
/// Any JVM crosses it, and goes on being above it.
constexpr const char* kArmed = "thresholds: [{name: any, pool: heap, above: 64KiB}]";

bool AProfilerCanSample(Jvm& jvm) {
  return jvm.Jcmd({"JVMTI.agent_load", TestLibrary("profiler_agent")}).find("return code: 0") != std::string::npos;
}

void AwaitArming(Jvm& jvm) {
  jvm.Run("Heap.gc 1");
  WaitUntil("sampling to begin", [&] { return !AProfilerCanSample(jvm); });
}

using ALeak = testing::TestWithParam<Runtime>;
INSTANTIATE_ON(
    ALeak,
    Spread({{11, Gc::kCms}, {17, Gc::kG1}, {17, Gc::kShenandoah}, {21, Gc::kParallel}, {25, Gc::kGenerationalZgc}}));

TEST_P(ALeak, IsNamedByItsLineAheadOfTheVictimAndStaysSoOnceItIsLetGo) {
  Jvm jvm(GetParam(), {.flags = {"-Xmx128m", "-XX:-UseGCOverheadLimit"}});
  ASSERT_EQ(jvm.Run("Leaks.run behindALibrary 5 1000"), "ran out");
  jvm.Run("Heap.gc 1");
  jvm.FreshScrape("evidence");
  const json evidence = AwaitEvidence(jvm, "out_of_memory");
  EXPECT_TRUE(IsGuilty(evidence.at(0), "behindALibrary")) << evidence;
  EXPECT_EQ(evidence.at(0)["object_class"], "byte[]");
  EXPECT_EQ(evidence.at(0)["method"], "buffer");
  EXPECT_EQ(evidence.back()["kind"], "victim");
  EXPECT_EQ(evidence.back()["thread"], "main");
  EXPECT_TRUE(jvm.Scrape().Has(kSuspect, {{"type", "out_of_memory"}, {"suspect", evidence.at(0)["suspect"]}}));
  WaitUntil("the capability to be given back", [&] { return AProfilerCanSample(jvm); });
  EXPECT_THAT(jvm.process().Stderr(), Not(HasSubstr("jvm_exporter: ")));
}

TEST(Leaks, AreNamedAsUnconfirmedUntilTheOldPoolIsCollected) {
  Jvm jvm(DefaultRuntime(Gc::kSerial),
          {.flags = {"-Xms512m", "-Xmx512m", "-Xmn90m", "-XX:SurvivorRatio=2"}, .config = kArmed});
  jvm.Start("Leaks.run listeners 3 300");
  const json evidence = AwaitEvidence(jvm, "crossing");
  EXPECT_TRUE(IsGuilty(evidence.at(0), "listeners")) << evidence;
  EXPECT_THAT(evidence.at(0)["suspect"].get<std::string>(), HasSubstr("unconfirmed"));
  EXPECT_THAT(evidence.dump(), Not(HasSubstr("Leaks.serve")));
}

TEST(Leaks, HaveTheirSizeInEventsInTheReportAndInAProfileThatGoOpens) {
  Jvm jvm(DefaultRuntime(Gc::kSerial), {.flags = {"-Xcheck:jni"}, .config = kArmed});
  AwaitArming(jvm);
  jvm.Run("Leaks.run staticMap 10 60");
  jvm.Run("Heap.gc 1");
  jvm.FreshScrape("evidence");
  const json evidence = AwaitEvidence(jvm, "crossing");
  ASSERT_EQ(evidence.size(), 1) << evidence;
  const int line = MarkedLines("tests/workloads/Leaks.java", "staticMap").at(0);
  EXPECT_EQ(evidence[0]["line"], line);
  // 60 MiB of arrays, and a tenth more for their headers, keys and nodes.
  EXPECT_NEAR(evidence[0]["bytes"].get<double>(), 66 * kMiB, 20 * kMiB);

  const std::string place = "Leaks.staticMap:" + std::to_string(line);
  for (const std::string& source :
       {"http://" + jvm.port().address() + "/metrics", std::to_string(jvm.process().pid())}) {
    const Finished report = RunCommand({CliPath(), "report", source});
    EXPECT_THAT(report.out, HasSubstr("1. byte[] allocated at " + place)) << report.err;
    EXPECT_THAT(report.out, HasSubstr("JVM: Workload, pid " + std::to_string(jvm.process().pid())));
    EXPECT_THAT(report.out, HasSubstr("What to try next:\n- Find what keeps"));
  }
  const std::string home = jvm.files().path();
  const Finished pprof = RunCommand({"go", "tool", "pprof", "-top", "-cum", "-lines", "-unit=MB",
                                     "http://" + jvm.port().address() + "/debug/pprof/heap"},
                                    "", {"HOME=" + home, "no_proxy=*"});
  EXPECT_THAT(pprof.out, HasSubstr("Type: inuse_space")) << pprof.err;
  EXPECT_THAT(pprof.out, ContainsRegex(" [4-8][0-9][.0-9]*MB +[.0-9]+% +Leaks.staticMap :" + std::to_string(line)));
  EXPECT_THAT(jvm.process().Stdout(), Not(HasSubstr("WARNING")));
}

TEST(Leaks, InTomcatAreTheApplicationsLine) {
  Jvm jvm(DefaultRuntime(), InTomcat());
  jvm.Start("Shop.run " + (jvm.files() / "tomcat") + " 20");
  const json evidence = AwaitEvidence(jvm, "crossing");
  EXPECT_TRUE(IsTheShopsLeak(evidence.at(0))) << evidence;
}

TEST(GarbageAndABoundedCache, AreNotBlamedForAHeapThatIsMerelyFull) {
  Jvm jvm(DefaultRuntime(Gc::kSerial), {.config = kArmed});
  jvm.Run("Leaks.run none 1 2");
  AwaitArming(jvm);
  for (int i = 0; i < 3; ++i) {
    jvm.Run("Leaks.run none 1 2");
    jvm.Run("Heap.gc 1");
  }
  EXPECT_FALSE(jvm.FreshScrape("evidence").Has(kSuspect));
  EXPECT_THAT(Get(jvm.port().number(), "/debug/pprof/heap").body, HasSubstr("Leaks.serve"));
  EXPECT_THAT(RunCommand({CliPath(), "report", jvm.port().address()}).out, HasSubstr("Suspect: unknown"));
}

using OnJdk8 = testing::TestWithParam<Runtime>;
INSTANTIATE_ON(OnJdk8, Runtimes({Gc::kParallel, Gc::kG1, Gc::kCms}, {8}));

TEST_P(OnJdk8, ALeakIsNamedByItsClass) {
  Jvm jvm(GetParam());
  jvm.Start("Leaks.run concurrentMap 20 1000");
  EXPECT_EQ(AwaitEvidence(jvm, "crossing").at(0)["object_class"], "long[]");
}

TEST(Sampling, LeavesAHealthyJvmToAProfilerAndEndsWhenEvidenceIsSwitchedOff) {
  Jvm jvm(DefaultRuntime(), {.config = "legacy_names: false"});
  jvm.Run("Leaks.run none 1 2");
  jvm.FreshScrape("evidence");
  EXPECT_TRUE(AProfilerCanSample(jvm));
  jvm.files().Write("config.yaml", kArmed);
  AwaitArming(jvm);

  jvm.files().Write("config.yaml", kArmed + std::string("\ncollectors: {evidence: false}"));
  jvm.ScrapeUntil("the edit", [](const Scrape& now) {
    return !now.Has("jvm_exporter_collector_success", {{"collector", "evidence"}});
  });
  jvm.FreshScrape("sampler");
  EXPECT_TRUE(AProfilerCanSample(jvm));
  EXPECT_THROW(jvm.Run("Causes.tooLong"), std::runtime_error);
  EXPECT_FALSE(Incidents(jvm, "out_of_memory").at(0).contains("evidence"));
}

TEST(Sampling, ThatAProfilerHasTakenLeavesTheVictimAndNoComplaint) {
  Jvm jvm(DefaultRuntime(), {.flags = {"-Xmx64m", TestAgent("profiler_agent", "")}});
  ASSERT_EQ(jvm.Run("Leaks.run staticMap 15 1000"), "ran out");
  EXPECT_EQ(AwaitEvidence(jvm, "out_of_memory").at(0)["kind"], "victim");
  EXPECT_THAT(Failures(Recovered(jvm)), IsEmpty());
  EXPECT_EQ(jvm.process().Stderr(), "");
}

using GenerationalZgc = testing::TestWithParam<Runtime>;
INSTANTIATE_ON(GenerationalZgc, Runtimes({Gc::kGenerationalZgc}));

TEST_P(GenerationalZgc, IsNotMadeToKeepALinkedQueue) {
  Jvm jvm(GetParam(), {.flags = {"-Xmx512m"}, .config = kArmed});
  AwaitArming(jvm);
  jvm.Run("Leaks.relay 1500");
  EXPECT_LT(jvm.FreshScrape().Value("jvm_memory_pool_peak_used_bytes", {{"pool", "ZGC Old Generation"}}), 128 * kMiB);
}

using Turmoil = testing::TestWithParam<Runtime>;
INSTANTIATE_ON(Turmoil,
               Spread({{8, Gc::kG1}, {11, Gc::kG1}, {17, Gc::kShenandoah}, {21, Gc::kZgc}, {25, Gc::kParallel}}));

TEST_P(Turmoil, OfClassesThreadsAndExitLeavesEvidenceUnharmedAndNoLoaderAlive) {
  Jvm jvm(GetParam(), {.flags = {"-Xmx64m", "-XX:TieredStopAtLevel=1", "-XX:MaxDirectMemorySize=1m"}, .config = R"(
thresholds: [{name: any, pool: heap, above: 64KiB}, {name: classes, pool: metaspace, above: 1KiB}]
collectors: {direct_buffer_callers: true, deadlocks: {period: 1s}}
state_dir: state)"});
  jvm.Run("Heap.gc 1");
  jvm.FreshScrape("evidence");
  EXPECT_EQ(jvm.Run("Causes.unloads 200"), "true");
  jvm.Run("Causes.deadlock");
  AwaitEvidence(jvm, "deadlock");
  jvm.Run("Causes.turmoil");
  jvm.Run("Causes.pools 450 200");
  AwaitEvidence(jvm, "thread_growth");
  EXPECT_EQ(jvm.Run("Incidents.leakBuffers 1 9000000"), "ran out");
  EXPECT_THROW(jvm.Run("Shapes.big 100"), std::runtime_error);
  EXPECT_EQ(Get(jvm.port().number(), "/debug/pprof/heap").status, 200);
  EXPECT_THAT(Failures(Recovered(jvm)), IsEmpty());
  // Sampling and the turmoil are both still going on.
  EXPECT_EQ(jvm.Exit(), 0);
  EXPECT_EQ(jvm.process().Stderr(), "");
}

}  // namespace
}  // namespace jvm_exporter::test
