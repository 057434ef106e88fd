// Each incident but a leak names its cause.

#include <gmock/gmock.h>

#include <csignal>
#include <fstream>

#include "tests/support/faults.h"
#include "tests/support/incidents.h"
#include "tests/support/wait.h"

namespace jvm_exporter::test {
namespace {

using nlohmann::json;
using testing::Contains;
using testing::HasSubstr;
using testing::Not;

constexpr const char* kGroups = "jvm_thread_group_threads";

std::vector<int> Guilty(const std::string& mark) { return MarkedLines("tests/workloads/Causes.java", mark); }

using Evidence = testing::TestWithParam<Runtime>;
INSTANTIATE_ON(Evidence, Runtimes({Gc::kSerial}));

TEST_P(Evidence, OfAStallNamesTheOperationTheThreadAndItsMethod) {
  Jvm jvm(GetParam(), {.flags = {"-Xbatch", "-XX:-TieredCompilation", "-XX:-UseCountedLoopSafepoints"}});
  jvm.Run("Causes.pollers 50");
  const std::string flag = jvm.files().Write("flag", "0");
  jvm.Start("Stall.until " + flag);
  jvm.ScrapeUntil("the stall", [](const Scrape& scrape) { return scrape.Value("jvm_stalled_seconds") > 2; });
  jvm.ScrapeUntil("its suspect, while it lasts",
                  [](const Scrape& now) { return now.Has("jvm_incident_suspect_info", {{"type", "stall"}}); });
  EXPECT_THAT(RunCommand({CliPath(), "report", jvm.port().address()}).out, HasSubstr(": thread spinner held up"));
  std::fstream(flag) << '1';
  jvm.Finish();
  json evidence;
  WaitUntil("the method", [&] {
    evidence = Incidents(jvm, "stall").empty() ? json() : Incidents(jvm, "stall").back().value("evidence", json());
    return !evidence.is_null() && evidence.at(0).contains("method");
  });
  ASSERT_EQ(evidence.size(), 2) << evidence;
  EXPECT_EQ(evidence[0]["thread"], "spinner");
  EXPECT_EQ(evidence[0]["class"], "Stall");
  EXPECT_EQ(evidence[0]["method"], "spin");
  EXPECT_THAT(evidence[1]["operation"].get<std::string>(), HasSubstr("Collect"));
}

TEST_P(Evidence, OfADeadlockNamesEachMemberWithItsLockOwnerAndLine) {
  Jvm jvm(GetParam(), {.flags = {"-Xcheck:jni"}, .config = "collectors: {deadlocks: {period: 1s}}"});
  jvm.Run("Causes.deadlock");
  const json members = AwaitEvidence(jvm, "deadlock");
  ASSERT_EQ(members.size(), 2) << members;
  for (const json& member : members) {
    const bool is_debit = member["thread"] == "debit";
    EXPECT_EQ(member["owner"], is_debit ? "credit" : "debit");
    EXPECT_EQ(member["lock"], is_debit ? "java.lang.StringBuilder" : "java.lang.Object");
    EXPECT_THAT(Guilty("deadlock"), Contains(member["line"].get<int>()));
  }
  EXPECT_EQ(members[0]["owner_id"], members[1]["thread_id"]);
  EXPECT_THAT(Events(jvm).dump() + jvm.FreshScrape("thread_counts").text(), Not(HasSubstr("alice")));
  EXPECT_THAT(jvm.process().Stdout(), Not(HasSubstr("WARNING")));
}

TEST_P(Evidence, OfThreadsThatStartAtOnceNamesTheirGroupAndWork) {
  Jvm jvm(GetParam(), {.first = "Causes.pollers 1000"});
  jvm.FirstSample();
  const json top = AwaitEvidence(jvm, "thread_growth").at(0);
  EXPECT_EQ(top["thread"], "poller");
  EXPECT_EQ(top["work"], "Causes$Poller");
  EXPECT_EQ(top.value("line", 0), GetParam().jdk.version >= 17 ? Guilty("poller").at(0) : 0);
  jvm.ScrapeUntil("their count", [](const Scrape& now) { return now.Sum(kGroups, {{"group", "poller"}}) == 1000; });
}

TEST_P(Evidence, OfPoolsThatAreNeverShutDownNamesTheirFirstTask) {
  Jvm jvm(GetParam(), {.flags = {"-Xcheck:jni"}});
  jvm.Run("Causes.pollers 40");
  jvm.Run("Causes.pools 450 100");
  const json top = AwaitEvidence(jvm, "thread_growth").at(0);
  EXPECT_EQ(top["suspect"], "threads named billing that run Causes$Invoice");
  EXPECT_THAT(jvm.process().Stdout(), Not(HasSubstr("WARNING")));
}

TEST_P(Evidence, OfMetaspaceCountsTheLoaders) {
  Jvm jvm(GetParam(), {.flags = {"-Xcheck:jni"}, .config = "legacy_names: false"});
  jvm.Run("Loaders.keep 2000");
  jvm.files().Write("config.yaml", "thresholds: [{name: classes, pool: Metaspace, above: 1MiB}]");
  const json top = AwaitEvidence(jvm, "crossing").at(0);
  EXPECT_EQ(top["object_class"], "Loaders$1");
  EXPECT_EQ(top["loaders"], 2000);
  EXPECT_THAT(jvm.process().Stdout(), Not(HasSubstr("WARNING")));
}

TEST_P(Evidence, OfMetaspaceBlamesNoLoaderThatWasLeftOver) {
  Jvm jvm(GetParam(), {.flags = {"-XX:MaxMetaspaceSize=32m"}});
  EXPECT_EQ(jvm.Run("Incidents.leakLoaders 1 9000000"), "ran out");
  jvm.Run("Heap.gc 1");
  for (int turn = 0; turn < 2; ++turn) jvm.FreshScrape("evidence");
  const json top = AwaitEvidence(jvm, "out_of_memory").at(0);
  EXPECT_TRUE(top["kind"] == "victim" || top["object_class"] == "Loaders$Small") << top;
}

TEST_P(Evidence, OfEachOutOfMemoryErrorHasItsVictim) {
  Jvm jvm(GetParam(), {.flags = {"-XX:MaxMetaspaceSize=32m", "-Xint"}});
  EXPECT_THROW(jvm.Run("Causes.tooLong"), std::runtime_error);
  EXPECT_THROW(jvm.Run("Shapes.big 1000"), std::runtime_error);
  for (const char* resource : {"threads", "metaspace"}) {
    jvm.Start(std::string("Exhaust.") + resource);
    WaitUntil("the error",
              [&] { return jvm.Scrape().Value("jvm_resource_exhausted_total", {{"resource", resource}}) > 0; });
    jvm.FreshScrape("evidence");
    jvm.process().Write("x");
    jvm.Finish();
  }
  std::map<std::string, json> first;
  for (const json& error : Incidents(jvm, "out_of_memory")) first.emplace(error["resource"], error.at("evidence"));
  EXPECT_EQ(first.at("other").back()["line"], Guilty("tooLong").at(0));
  EXPECT_EQ(first.at("heap").back()["method"], "allocate");
  EXPECT_EQ(first.at("threads").back()["method"], "threads");
  EXPECT_EQ(first.at("metaspace").back()["kind"], "victim");
  EXPECT_EQ(first.at("metaspace").at(0)["object_class"], "Loaders$Small");
}

TEST_P(Evidence, OfDirectBuffersNamesTheCallerIfThatIsAskedFor) {
  Jvm jvm(GetParam(),
          {.flags = {"-XX:MaxDirectMemorySize=16m"}, .config = "collectors: {direct_buffer_callers: true}"});
  jvm.Run("Heap.gc 2");
  EXPECT_EQ(jvm.Scrape().Sum("jvm_gc_cause_pauses_total", {{"cause", "System.gc()"}}), 2);
  EXPECT_EQ(jvm.Run("Incidents.leakBuffers 1 9000000"), "ran out");
  const json evidence = AwaitEvidence(jvm, "crossing");
  ASSERT_EQ(evidence.size(), 1) << evidence;
  EXPECT_THAT(evidence[0]["method"].get<std::string>(), HasSubstr("leakBuffers"));
}

TEST(AStall, BySigstopBlamesNoThread) {
  Jvm jvm;
  jvm.Run("Causes.burn");
  jvm.process().Signal(SIGSTOP);
  std::this_thread::sleep_for(std::chrono::seconds(2));
  jvm.process().Signal(SIGCONT);
  const json evidence = AwaitEvidence(jvm, "stall");
  ASSERT_EQ(evidence.size(), 1) << evidence;
  EXPECT_EQ(evidence[0]["kind"], "outside");
}

/// For a heap of 64 MiB. Returns once the incident shows.
void GrowThreadsInAFullHeap(Jvm& jvm) {
  jvm.Run("Heap.retain 50");
  EXPECT_THROW(jvm.Run("Shapes.big 100"), std::runtime_error);
  jvm.Run("Causes.pollers 450");
  WaitUntil("the incident", [&] { return !Incidents(jvm, "thread_growth").empty(); });
}

TEST(ThreadsThatGrow, WhileTheHeapIsFullAreNamedOnceThereIsRoom) {
  Jvm jvm(DefaultRuntime(), {.flags = {"-Xmx64m"}});
  GrowThreadsInAFullHeap(jvm);
  EXPECT_FALSE(Incidents(jvm, "thread_growth").at(0).contains("evidence"));
  jvm.Run("Heap.release");
  jvm.Run("Heap.gc 1");
  EXPECT_EQ(AwaitEvidence(jvm, "thread_growth").at(0)["thread"], "poller");
}

TEST(ThreadsThatGrow, AreNotBlamedForAnIncidentFromBeforeEvidenceWasSwitchedOff) {
  Jvm jvm(DefaultRuntime(), {.flags = {"-Xmx64m"}, .config = "collectors: {evidence: true}"});
  GrowThreadsInAFullHeap(jvm);
  const auto switch_evidence = [&](bool on) {
    jvm.files().Write("config.yaml", on ? "collectors: {evidence: true}" : "collectors: {evidence: false}");
    jvm.ScrapeUntil("the edit", [&](const Scrape& now) {
      return now.Has("jvm_exporter_collector_success", {{"collector", "evidence"}}) == on;
    });
  };
  switch_evidence(false);
  jvm.Run("Heap.release");
  jvm.Run("Heap.gc 1");
  switch_evidence(true);
  jvm.Run("Causes.pollers 450");
  WaitUntil("a second incident with suspects", [&] {
    const json incidents = Incidents(jvm, "thread_growth");
    return incidents.size() > 1 && incidents.back().contains("evidence");
  });
  EXPECT_FALSE(Incidents(jvm, "thread_growth").at(0).contains("evidence"));
}

using AStallInACollection = testing::TestWithParam<Runtime>;
INSTANTIATE_ON(AStallInACollection, Runtimes({Gc::kG1}, {8, 11, 17}));

TEST_P(AStallInACollection, NamesThatAndNoThread) {
  const TempDir dir;
  Jvm jvm(GetParam(), {.flags = {TestAgent("freeze_agent", dir / "freeze")}});
  jvm.Run("Load.crowdSafepoints");
  jvm.Run("Causes.burn");
  dir.Write("freeze", "");
  jvm.Start("Heap.gc 1");
  jvm.ScrapeUntil("the stall", [](const Scrape& scrape) { return scrape.Value("jvm_stalled_seconds") > 2; });
  std::filesystem::remove(dir / "freeze");
  const json evidence = AwaitEvidence(jvm, "stall");
  ASSERT_EQ(evidence.size(), 1) << evidence;
  EXPECT_EQ(evidence[0]["operation"], "G1CollectFull");
}

// It needs a processor to itself.
TEST(Alone, APinnedCpuNamesTheHotGroupAndItsMethod) {
  Jvm jvm(DefaultRuntime(), {.flags = {"-XX:ActiveProcessorCount=1"}});
  for (int i = 0; i < 3; ++i) jvm.Run("Causes.burn");
  const json evidence = AwaitEvidence(jvm, "cpu_pinned");
  ASSERT_EQ(evidence.size(), 1) << evidence;
  EXPECT_EQ(evidence[0]["thread"], "cruncher");
  EXPECT_EQ(evidence[0]["method"], "crunch");
}

TEST(ThreadCounts, AreOfTwentyGroupsAtMostAndGiveWayToAFileThatNamesThreadGroups) {
  Jvm jvm(DefaultRuntime(), {.config = "legacy_names: false"});
  jvm.Run("Causes.words 26");
  jvm.Run("Causes.pollers 30");
  const Scrape scrape = jvm.FreshScrape("thread_counts");
  EXPECT_EQ(scrape.Select(kGroups).size(), 20);
  EXPECT_EQ(scrape.Value(kGroups, {{"group", "poller"}}), 30);
  EXPECT_EQ(scrape.Sum(kGroups), scrape.Value("jvm_threads_current"));
  EXPECT_FALSE(scrape.Has("jvm_thread_group_cpu_seconds_total"));

  jvm.files().Write("config.yaml", "collectors: {thread_groups: true}");
  jvm.ScrapeUntil("the groups alone", [](const Scrape& now) {
    return now.Has(kGroups, {{"group", "poller-for-alice"}}) && !now.Has(kGroups, {{"group", "poller"}});
  });
  jvm.files().Write("config.yaml", "collectors: {thread_groups: false}");
  jvm.ScrapeUntil("neither", [](const Scrape& now) { return !now.Has(kGroups); });
  EXPECT_FALSE(jvm.FreshScrape("sampler").Has(kGroups));
}

}  // namespace
}  // namespace jvm_exporter::test
