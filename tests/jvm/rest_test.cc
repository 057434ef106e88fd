// The lanes sleep while a JVM is at rest, and yet miss nothing. Until their end these tests ask only for /events,
// since a scrape would wake the lanes.

#include <gmock/gmock.h>

#include <fstream>
#include <map>
#include <tuple>
#include <vector>

#include "tests/support/faults.h"
#include "tests/support/gc_log.h"
#include "tests/support/incidents.h"
#include "tests/support/process_use.h"
#include "tests/support/wait.h"

namespace jvm_exporter::test {
namespace {

using namespace std::chrono_literals;
using Clock = std::chrono::steady_clock;

/// Well within the 45 s after which a lane takes a full turn in any case.
constexpr auto kBeforeTheNextTurn = 25s;

/// Until the lanes have slept for two seconds, and through that many pauses.
void AwaitRest(Jvm& jvm, int pauses = 0) {
  const auto last_event = [&] {
    const nlohmann::json collections = Incidents(jvm, "collection");
    return collections.empty() ? 0 : collections.back().at("sequence").get<int>();
  };
  long sleeps = 0;
  int event = 0;
  Clock::time_point since;
  WaitUntil("the lanes to rest", [&] {
    const pid_t pid = jvm.process().pid();
    const long now = SleepsOf(pid, "jvmexp-sampler") + SleepsOf(pid, "jvmexp-native");
    if (std::exchange(sleeps, now) != now) std::tie(since, event) = std::pair(Clock::now(), last_event());
    return sleeps > 0 && Clock::now() - since > 2s && last_event() >= event + pauses;
  });
}

void AwaitIncident(const Jvm& jvm, const std::string& type, const std::string& field = "",
                   const std::string& value = "") {
  const auto is_it = [&](const nlohmann::json& one) { return field.empty() || one.value(field, "") == value; };
  WaitUntil(type + " " + value, [&] { return std::ranges::any_of(Incidents(jvm, type), is_it); }, kBeforeTheNextTurn);
}

using AJvmAtRest = testing::TestWithParam<Runtime>;
INSTANTIATE_ON(AJvmAtRest, Spread({{8, Gc::kParallel}, {17, Gc::kG1}, {21, Gc::kZgc}, {25, Gc::kSerial}}));

TEST_P(AJvmAtRest, IsSeenToCrossThresholdsWithoutAPause) {
  Jvm jvm(GetParam(), {.flags = {"-Xms2g", "-Xmx2g", "-Xmn1g"}, .config = R"(thresholds:
    - {name: heap, pool: heap, above: 100MiB}
    - {name: direct, pool: direct, above: 8MiB})"});
  // So that no class is loaded later, which is a sign of its own.
  jvm.Run("Heap.retain 1");
  jvm.Run("Buffers.direct 1");
  AwaitRest(jvm);
  jvm.Run("Buffers.direct 9000000");
  AwaitIncident(jvm, "crossing", "threshold", "direct");
  AwaitRest(jvm);
  EXPECT_EQ(Incidents(jvm, "crossing").size(), 1);
  jvm.Run("Heap.retain 104");
  AwaitIncident(jvm, "crossing", "threshold", "heap");
  EXPECT_EQ(jvm.Scrape().Sum("jvm_gc_pause_seconds_count"), 0);
}

using AJvmAtWork = testing::TestWithParam<Runtime>;
INSTANTIATE_ON(AJvmAtWork, Spread({{8, Gc::kParallel}, {11, Gc::kG1}, {17, Gc::kG1}, {25, Gc::kSerial}}));

TEST_P(AJvmAtWork, RestsThroughYoungPausesAndYetCountsEach) {
  Jvm jvm(GetParam(), {.flags = {"-Xmx256m", "-Xmn16m"}, .gc_log = true});
  jvm.Run("Load.serve");
  AwaitRest(jvm, 2);
  const auto logged = [&] { return static_cast<double>(ParseGcLog(jvm.GcLogText()).size()); };
  const double before = logged();
  const Scrape scrape = jvm.ScrapeUntil(
      "the JVM's own count", [&](const Scrape& one) { return one.Sum("jvm_gc_collection_seconds_count") >= before; });
  EXPECT_GE(scrape.Sum("jvm_gc_pause_seconds_count"), before);
  EXPECT_LE(scrape.Sum("jvm_gc_pause_seconds_count"), logged() + 1);
  EXPECT_THAT(Incidents(jvm, "crossing"), testing::IsEmpty());
}

/// Until the sampler of each of `awake` has had ten more turns than that of `resting`.
void AwaitMoreTurns(const std::vector<Jvm*>& awake, Jvm& resting) {
  for (Jvm* jvm : awake) jvm->Run("Load.serve");
  resting.Run("Load.serve");
  AwaitRest(resting, 2);
  const auto turns = [](Jvm& jvm) { return SleepsOf(jvm.process().pid(), "jvmexp-sampler"); };
  std::map<Jvm*, long> leads;
  for (Jvm* jvm : awake) leads[jvm] = turns(*jvm) - turns(resting);
  WaitUntil("ten more turns than at rest", [&] {
    return std::ranges::all_of(awake, [&](Jvm* jvm) { return turns(*jvm) - turns(resting) >= leads[jvm] + 10; });
  });
}

TEST(AtWork, AProbeThatDisagreesWithTheJvmKeepsTheSamplerUp) {
  const Runtime serial = DefaultRuntime(Gc::kSerial);
  Jvm misread(serial, {.flags = {"-Xmn16m", TestAgent("vm_structs_agent", "shift=ContiguousSpace::_top")}});
  Jvm sound(serial, {.flags = {"-Xmn16m"}});
  AwaitMoreTurns({&misread}, sound);
  EXPECT_TRUE(Failures(misread.Scrape()).contains("pool_probes"));
}

TEST(AtWork, AThresholdThatNoProbeCanTestKeepsTheSamplerUp) {
  const auto with = [](const std::string& threshold) -> JvmOptions {
    return {.flags = {"-Xmx256m", "-Xmn16m"}, .config = "thresholds: [{name: near, " + threshold + "}]"};
  };
  Jvm moving(DefaultRuntime(Gc::kParallel), with("pool: PS Survivor Space, above: 100%"));
  Jvm near(DefaultRuntime(Gc::kParallel), with("pool: code_cache, above: 8MiB"));
  Jvm far(DefaultRuntime(Gc::kParallel), with("pool: code_cache, above: 200MiB"));
  AwaitMoreTurns({&moving, &near}, far);
  EXPECT_THAT(Incidents(near, "crossing"), testing::IsEmpty());
}

TEST(AtWork, ALeakThatBeginsWhileTheLanesSleepIsNamedBeforeTheHeapRunsOut) {
  Jvm jvm(DefaultRuntime(), {.flags = {"-Xmx256m", "-Xmn16m"}});
  jvm.Run("Leaks.run staticMap 10 1");
  jvm.Run("Load.serve");
  AwaitRest(jvm, 2);
  jvm.Run("Leaks.run staticMap 10 215");
  jvm.Run("Heap.gc 1");
  const nlohmann::json evidence = AwaitEvidence(jvm, "heap_growth");
  EXPECT_TRUE(IsGuilty(evidence.at(0), "staticMap")) << evidence;
}

TEST(AtRest, LoadedClassesAndNewThreadsAreSeen) {
  Jvm jvm(DefaultRuntime(), {.config = "thresholds: [{name: classes, pool: Metaspace, above: 8MiB}]"});
  AwaitRest(jvm);
  jvm.Run("Loaders.keep 1500");
  AwaitIncident(jvm, "crossing", "threshold", "classes");
  AwaitRest(jvm);
  jvm.Run("Load.park 450");
  AwaitIncident(jvm, "thread_growth");
}

TEST(AtRest, AContainerThresholdThatAReloadAddsIsTested) {
  Jvm jvm(DefaultRuntime(), {.config = "thresholds: []"});
  if (!jvm.Scrape().Has("jvm_container_memory_unreclaimable_bytes")) GTEST_SKIP() << "there is no memory cgroup";
  jvm.files().Write("config.yaml", "thresholds: [{name: all, pool: container, above: 1KiB}]");
  AwaitIncident(jvm, "crossing", "threshold", "all");
}

TEST(AtRest, ADeadlockThatLeavesNoSignIsFound) {
  Jvm jvm;
  jvm.Run("Locks.trap");
  AwaitRest(jvm);
  jvm.Run("Locks.spring");
  AwaitIncident(jvm, "deadlock");
  EXPECT_EQ(AwaitEvidence(jvm, "deadlock").size(), 2);
}

/// Whether the JVM is at work, and so has young pauses.
using AStallAtRest = testing::TestWithParam<bool>;
INSTANTIATE_TEST_SUITE_P(On, AStallAtRest, testing::Bool(),
                         [](const auto& at_work) { return at_work.param ? "AtWork" : "Idle"; });

TEST_P(AStallAtRest, IsLookedIntoWhileItLasts) {
  Jvm jvm(DefaultRuntime(Gc::kSerial),
          {.flags = {"-Xbatch", "-XX:-TieredCompilation", "-XX:-UseCountedLoopSafepoints", "-Xmn16m"}});
  const std::string flag = jvm.files().Write("flag", "0");
  if (GetParam()) jvm.Run("Load.serve");
  AwaitRest(jvm, GetParam() ? 2 : 0);
  jvm.Start("Stall.until " + flag);
  WaitUntil("the stall's suspect",
            [&] { return Events(jvm)["jvm"].value("stalled_by", "").find("held up") != std::string::npos; });
  std::fstream(flag) << '1';
  jvm.Finish();
  EXPECT_EQ(AwaitEvidence(jvm, "stall").at(0)["kind"], "holder");
}

TEST(AtRest, AScrapeHasTheLanesReadAnew) {
  Jvm jvm;
  jvm.Run("Buffers.direct 1");
  jvm.Run("Buffers.map " + jvm.files().Write("file", "12345678") + " 0 1");
  AwaitRest(jvm);
  // Mapped buffers are no sign.
  jvm.Run("Buffers.map " + (jvm.files() / "file") + " 0 2");
  const Clock::time_point asked = Clock::now();
  jvm.ScrapeUntil("the second buffer", [](const Scrape& scrape) {
    return scrape.Value("jvm_buffer_pool_capacity_bytes", {{"pool", "mapped"}}) == 3;
  });
  EXPECT_LT(Clock::now() - asked, kBeforeTheNextTurn);
}

}  // namespace
}  // namespace jvm_exporter::test
