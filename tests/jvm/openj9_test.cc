// The command line on recorded logs; the agent on OpenJ9, if one is installed, and on as much of that path as HotSpot
// can be made to take.

#include <gmock/gmock.h>

#include <filesystem>
#include <fstream>

#include "tests/support/gc_log.h"
#include "tests/support/host_exporter.h"
#include "tests/support/jvm.h"
#include "tests/support/verbose_gc_text.h"

namespace jvm_exporter::test {
namespace {

using testing::IsEmpty;
using testing::IsSupersetOf;

constexpr const char* kPauses = "jvm_gc_pause_seconds_count";
constexpr const char* kCollections = "jvm_gc_collection_seconds_count";
constexpr const char* kCompileTime = "jvm_compilation_time_seconds_total";
constexpr const char* kCrossings = "jvm_memory_threshold_crossings_total";
constexpr const char* kSuccess = "jvm_exporter_collector_success";

/// `Heap.retain 40` crosses it and nothing else does.
constexpr const char* kLeftThreshold = "thresholds: [{name: left, pool: old, kind: collection_usage, above: 24MiB}]\n";
constexpr const char* kWithoutHotSpot = "collectors: {hotspot: false}\n";

TEST(RecordedLogs, DumpGivesEachJvmsTotalsAndIsCleanUnderPromtool) {
  const std::string logs = kRecordedLogs;
  const Finished dump = RunCommand({CliPath(), "dump", logs + "omr-rotating.xml.002", logs + "omr-gencon-compact.xml",
                                    logs + "omr-rotating.xml.001", logs + "omr-rotating.xml.003"});
  ASSERT_EQ(dump.status, 0) << dump.err;
  const Scrape scrape(dump.out);
  EXPECT_EQ(scrape.Sum(kPauses, {{"file", logs + "omr-rotating.xml"}}), 8);
  EXPECT_EQ(scrape.Sum(kPauses, {{"file", logs + "omr-gencon-compact.xml"}}), 13);
  EXPECT_EQ(scrape.Sum("jvm_gc_compactions_total"), 2);
  const Finished lint = RunCommand({"promtool", "check", "metrics"}, dump.out);
  EXPECT_EQ(lint.status, 0) << lint.err;
}

TEST(RecordedLogs, HostModeFollowsThemThroughTruncationInPlace) {
  const TempDir dir;
  const std::string first = RecordedLog("omr-rotating.xml.001");
  dir.Write("gc.001", first.substr(0, first.find("<exclusive-end") + 20));
  const HostExporter host({}, "", "verbose_gc_logs: ['" + (dir / "gc.*") + "']");
  const auto until = [&](const char* name, double count) {
    return host.ScrapeUntil(name, [&](const Scrape& now) { return now.Sum(name, {{"file", dir / "gc"}}) == count; });
  };
  EXPECT_EQ(until(kCollections, 1).Sum(kPauses), 0);
  std::ofstream(dir / "gc.001", std::ios::app) << first.substr(first.find("<exclusive-end") + 20);
  dir.Write("gc.002", RecordedLog("omr-rotating.xml.002"));
  until(kPauses, 8);
  dir.Write("gc.001", RecordedLog("omr-optthruput.xml"));
  EXPECT_NEAR(until(kPauses, 13).Sum("jvm_gc_pause_seconds_sum"), 0.011202 + 0.072406 + 0.023150, 1e-9);
}

void ExpectOneCrossingOfWhatIsLeft(Jvm& jvm) {
  EXPECT_EQ(jvm.Scrape().Value(kCrossings), 0);
  jvm.Run("Heap.retain 40");
  jvm.ScrapeUntil("the crossing", [&](const Scrape& scrape) {
    // A collector may need several rounds to move objects into its old pool.
    jvm.Run("Heap.gc 1");
    return scrape.Sum(kCrossings) > 0;
  });
  EXPECT_EQ(jvm.FreshScrape().Value(kCrossings), 1);
}

class PortablePath : public testing::TestWithParam<Runtime> {};
INSTANTIATE_ON(PortablePath, Runtimes({Gc::kSerial}));

TEST_P(PortablePath, NeedsOnlyJvmtiAndTheMxBeans) {
  Jvm jvm(GetParam(), {.flags = {"-Xms128m"}, .config = std::string(kWithoutHotSpot) + kLeftThreshold, .gc_log = true});
  jvm.Run("Heap.churn 100");
  ExpectOneCrossingOfWhatIsLeft(jvm);

  const Scrape scrape = jvm.FreshScrape("gc_collections");
  const std::vector<LoggedPause> logged = ParseGcLog(jvm.GcLogText());
  EXPECT_EQ(scrape.Sum(kPauses), logged.size());
  EXPECT_EQ(scrape.Sum(kCollections), logged.size());
  EXPECT_GE(scrape.Value("jvm_memory_pool_used_bytes", {{"pool", "Tenured Gen"}}), 40 * kMiB);
  EXPECT_EQ(scrape.Value("jvm_memory_threshold_exact"), 0);
  for (const char* name : {kCompileTime, "jvm_classes_loaded_total", "jvm_threads_current", "jvm_runtime_info"}) {
    EXPECT_GT(scrape.Value(name), 0) << name;
  }
  EXPECT_FALSE(scrape.Has("jvm_safepoints_total"));
  EXPECT_THAT(scrape.ValuesOf(kSuccess, "collector"), testing::Each(testing::Not(testing::StartsWith("openj9"))));
  EXPECT_THAT(scrape.ValuesOf("jvm_exporter_collector_failure_info", "reason"), IsEmpty());
  EXPECT_EQ(jvm.Exit(), 0);
  EXPECT_EQ(jvm.process().Stderr(), "");
}

TEST(FakeOpenJ9, TheAgentTakesPausesAndCompileTimeFromTheExtensionsAlone) {
  const TempDir dir;
  Jvm jvm(DefaultRuntime(Gc::kSerial),
          {.flags = {"-Xcheck:jni", "-agentpath:" BUILD_DIR "/tests/libfake_openj9_agent.so=" + (dir / "stream")},
           .config = std::string(kWithoutHotSpot) + kLeftThreshold});
  // No stream shows this old pool, as none shows the balanced policy's. HotSpot's own pauses must go uncounted.
  ExpectOneCrossingOfWhatIsLeft(jvm);
  const Scrape before = jvm.Scrape();
  EXPECT_EQ(before.Sum(kPauses), 0);
  EXPECT_EQ(before.Sum(kCollections), 0);
  EXPECT_EQ(before.Value(kCompileTime), 0);

  std::filesystem::create_symlink(std::string(kRecordedLogs) + "omr-gencon.xml", dir / "stream");
  const Scrape after = jvm.ScrapeUntil("the whole stream", [](const Scrape& now) { return now.Sum(kPauses) == 13; });
  EXPECT_NEAR(after.Sum("jvm_gc_pause_seconds_sum"), 0.034171, 1e-9);
  EXPECT_EQ(jvm.Scrape().Value(kCollections, {{"gc", "scavenge"}}), 14);
  EXPECT_GE(after.Value(kCompileTime), 0.001);
  EXPECT_EQ(after.Sum("jvm_native_memory_category_bytes"), 7000);
  EXPECT_EQ(after.Value("jvm_exporter_verbose_gc_dropped_bytes_total"), 0);
  EXPECT_THAT(after.ValuesOf("jvm_exporter_collector_failure_info", "reason"), IsEmpty());
  const Finished lint = RunCommand({"promtool", "check", "metrics"}, after.text());
  EXPECT_THAT(lint.err, testing::Not(testing::ContainsRegex("jvm_(gc|safepoint|native|exporter)_|error")));
  EXPECT_EQ(jvm.Exit(), 0);
  EXPECT_THAT(jvm.process().Stdout(), testing::Not(testing::HasSubstr("WARNING")));
}

TEST(FakeOpenJ9, ThreadsAreListedOnlyIfTheFileAsksAndOursAreTakenOffTheCounts) {
  const TempDir dir;
  Jvm jvm(DefaultRuntime(Gc::kSerial),
          {.flags = {"-agentpath:" + TestAgentPath("fake_openj9_agent") + "=" + (dir / "stream")},
           .config = kWithoutHotSpot});
  const Scrape scrape = jvm.FreshScrape("threads");
  for (const char* source : {"thread_states", "deadlocks", "allocation"}) {
    EXPECT_FALSE(scrape.Has(kSuccess, {{"collector", source}})) << source;
  }
  // HotSpot has left out the sampler and the canary already.
  const Jvm plain(DefaultRuntime(Gc::kSerial), {.config = kWithoutHotSpot});
  EXPECT_EQ(scrape.Value("jvm_threads_current"), plain.Scrape().Value("jvm_threads_current") - 2);

  jvm.files().Write("config.yaml", "collectors: {hotspot: false, thread_states: true}");
  const Scrape asked = jvm.ScrapeUntil("thread states", [](const Scrape& now) { return now.Has("jvm_threads_state"); });
  EXPECT_FALSE(asked.Has("jvm_threads_deadlocked"));
}

std::vector<Runtime> OpenJ9Runtimes() {
  std::vector<Runtime> runtimes;
  for (const Jdk& jdk : InstalledJdks()) {
    if (jdk.openj9) runtimes.push_back({jdk, Gc::kDefault});
  }
  return runtimes;
}

double Occurrences(const std::string& text, const std::string& word) {
  double count = 0;
  for (std::size_t at = text.find(word); at != text.npos; at = text.find(word, at + 1)) ++count;
  return count;
}

class OpenJ9 : public testing::TestWithParam<Runtime> {};
INSTANTIATE_ON(OpenJ9, OpenJ9Runtimes());

TEST_P(OpenJ9, CountsWhatTheJvmsOwnLogHasUnderEachPolicy) {
  for (const std::string policy : {"gencon", "optthruput", "optavgpause", "balanced"}) {
    SCOPED_TRACE(policy);
    const TempDir dir;
    Jvm jvm(GetParam(), {.flags = {"-Xms128m", "-Xgcpolicy:" + policy, "-Xverbosegclog:" + (dir / "gc.xml")},
                         .config = kLeftThreshold});
    // The agent subscribes a moment after the JVM starts, so only what comes later can be compared.
    const Scrape before = jvm.Scrape();
    const std::size_t start = ReadFile(dir / "gc.xml").size();
    jvm.Run("Heap.churn 500");
    ExpectOneCrossingOfWhatIsLeft(jvm);
    const Scrape after = jvm.ScrapeUntil("as many pauses and collections as the log has", [&](const Scrape& now) {
      const std::string log = ReadFile(dir / "gc.xml").substr(start);
      return now.Sum(kPauses) - before.Sum(kPauses) == Occurrences(log, "<exclusive-end") &&
             now.Sum(kCollections) - before.Sum(kCollections) == Occurrences(log, "<gc-end");
    });
    EXPECT_GT(after.Sum("jvm_gc_cause_pauses_total", {{"cause", "System.gc()"}}), 0);
    EXPECT_EQ(after.Value("jvm_exporter_verbose_gc_malformed_stanzas_total"), 0);
    EXPECT_EQ(after.Value("jvm_exporter_verbose_gc_dropped_bytes_total"), 0);
    EXPECT_THAT(after.ValuesOf("jvm_exporter_collector_failure_info", "reason"), IsEmpty());
    // Only the MXBeans give a pool its init, so a pool that the stream has misnamed would have none.
    EXPECT_EQ(after.ValuesOf("jvm_memory_pool_used_bytes", "pool"),
              after.ValuesOf("jvm_memory_pool_init_bytes", "pool"));
    EXPECT_LE(after.all().size(), 500);
    EXPECT_EQ(jvm.Exit(), 0);
  }
}

TEST_P(OpenJ9, ReportsCompileTimeNativeMemoryAndGcThreads) {
  Jvm jvm(GetParam(), {.flags = {"-Xshareclasses:none"}});
  jvm.Run("Heap.churn 500");
  const Scrape scrape = jvm.ScrapeUntil("a compilation and some GC time", [&](const Scrape& now) {
    jvm.Run("Heap.gc 1");
    return now.Sum(kCompileTime) > 0 && now.Sum("jvm_gc_thread_cpu_seconds_total") > 0;
  });
  EXPECT_GE(scrape.Value("jvm_gc_threads_max"), scrape.Value("jvm_gc_threads_current"));
  EXPECT_THAT(scrape.ValuesOf("jvm_native_memory_category_bytes", "category"), IsSupersetOf({"Classes", "Java Heap"}));
  EXPECT_GE(scrape.Value("jvm_native_memory_category_bytes", {{"category", "Java Heap"}}), 128 * kMiB);
}

TEST_P(OpenJ9, CountsMetronomesQuanta) {
  Jvm jvm(GetParam(), {.flags = {"-Xgcpolicy:metronome"}});
  jvm.Run("Heap.churn 500");
  const Scrape scrape = jvm.ScrapeUntil("a cycle", [](const Scrape& now) { return now.Sum(kCollections) > 0; });
  EXPECT_GE(scrape.Sum(kPauses), scrape.Sum(kCollections));
  EXPECT_EQ(scrape.Value("jvm_exporter_verbose_gc_malformed_stanzas_total"), 0);
}

}  // namespace
}  // namespace jvm_exporter::test
