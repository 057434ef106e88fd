// What is over leaves a trace.

#include "tests/support/incidents.h"

#include <gmock/gmock.h>

#include <csignal>
#include <fstream>
#include <nlohmann/json.hpp>
#include <regex>
#include <thread>

#include "tests/support/faults.h"

namespace jvm_exporter::test {
namespace {

using nlohmann::json;
using Clock = std::chrono::steady_clock;

constexpr const char* kLongestStall = "jvm_recent_longest_stall_seconds";

Scrape AfterAStall(Jvm& jvm) {
  return jvm.ScrapeUntil("the stall's trace", [](const Scrape& scrape) {
    return scrape.Value(kLongestStall) > 1 && scrape.Value("jvm_stall_duration_seconds_sum") > 1;
  });
}

TEST(AStall, InASlowSafepointIsAsLongAsTheJvmLogsIt) {
  Jvm jvm(Runtimes({Gc::kSerial}).back(),
          {.flags = {"-Xbatch", "-XX:-TieredCompilation", "-XX:-UseCountedLoopSafepoints", "-Xlog:safepoint"}});
  const std::string flag = jvm.files().Write("flag", "0");
  jvm.Start("Stall.until " + flag);
  jvm.ScrapeUntil("the stall", [](const Scrape& scrape) { return scrape.Value("jvm_stalled_seconds") > 2; });
  std::fstream(flag) << '1';
  jvm.Finish();
  const Scrape scrape = AfterAStall(jvm);

  double logged = 0;
  const std::string log = jvm.process().Stdout();
  const std::regex total(R"(Total: (\d+) ns)");
  for (std::sregex_iterator match(log.begin(), log.end(), total), end; match != end; ++match) {
    logged = std::max(logged, std::stod(match->str(1)) / 1e9);
  }
  // On an overloaded machine the canary is itself kept waiting, and says for how long.
  EXPECT_NEAR(scrape.Value(kLongestStall), logged, 0.25 + scrape.Value("jvm_descheduled_seconds_total"));
  EXPECT_NEAR(Incidents(jvm, "stall").back()["duration_seconds"].get<double>(), scrape.Value(kLongestStall), 1e-5);
}

TEST(AStall, BySigstopCountsToo) {
  Jvm jvm;
  const Clock::time_point before = Clock::now();
  jvm.process().Signal(SIGSTOP);
  std::this_thread::sleep_for(std::chrono::seconds(2));
  jvm.process().Signal(SIGCONT);
  const double seconds = AfterAStall(jvm).Value(kLongestStall);
  EXPECT_GT(seconds, 2 - 0.25);
  EXPECT_LT(seconds, std::chrono::duration<double>(Clock::now() - before).count() + 0.25);
}

TEST(Incidents, OutlastAThousandCollections) {
  Jvm jvm(DefaultRuntime(Gc::kSerial),
          {.flags = {"-Xmn2m"},
           .config = "{thresholds: [{name: t, pool: old, above: 20m}], collectors: {deadlocks: {period: 1s}}}"});
  jvm.Run("Heap.spike 30 8");
  EXPECT_THROW(jvm.Run("Shapes.big 1000"), std::runtime_error);
  jvm.Run("Locks.deadlockMonitors");
  jvm.ScrapeUntil("the deadlock", [](const Scrape& scrape) { return scrape.Sum("jvm_threads_deadlocked") == 2; });
  jvm.Run("Heap.churn 2000");
  ASSERT_GT(jvm.Scrape().Sum("jvm_gc_pause_seconds_count"), 1'000);

  const std::vector<json> crossings = Incidents(jvm, "crossing");
  ASSERT_EQ(crossings.size(), 5);
  EXPECT_EQ(crossings.back()["count"], 4);
  EXPECT_EQ(Incidents(jvm, "out_of_memory").at(0)["resource"], "heap");
  EXPECT_EQ(Incidents(jvm, "deadlock").at(0)["threads"], 2);
}

using DirectBuffers = testing::TestWithParam<Runtime>;
INSTANTIATE_ON(DirectBuffers,
               Spread({{8, Gc::kParallel}, {11, Gc::kCms}, {17, Gc::kZgc}, {21, Gc::kShenandoah}, {25, Gc::kG1}}));

TEST_P(DirectBuffers, CrossTheDefaultWhenTheyRunOutAndNotWhenTheyAreRecycled) {
  Jvm jvm(GetParam(), {.flags = {"-XX:MaxDirectMemorySize=16m"}});
  const Labels direct = {{"threshold", "direct_after_gc"}};
  const char* crossings = "jvm_memory_threshold_crossings_total";
  EXPECT_EQ(jvm.Run("Incidents.churnBuffers 4 16000"), "done");
  EXPECT_GT(jvm.Scrape().Sum("jvm_gc_cause_pauses_total", {{"cause", "System.gc()"}}), 1);
  EXPECT_EQ(jvm.Scrape().Value(crossings, direct), 0);

  // It lets go of them at once, and they stay until the next collection.
  EXPECT_EQ(jvm.Run("Incidents.leakBuffers 1 9000000"), "ran out");
  jvm.ScrapeUntil("the crossing", [&](const Scrape& scrape) { return scrape.Value(crossings, direct) == 1; });
  jvm.Run("Heap.gc 1");
  jvm.ScrapeUntil("its end",
                  [&](const Scrape& now) { return now.Value("jvm_memory_threshold_exceeded", direct) == 0; });
}

}  // namespace
}  // namespace jvm_exporter::test
