// Edits of the configuration file under a running agent or host mode.

#include <gmock/gmock.h>

#include "tests/support/credentials.h"
#include "tests/support/faults.h"
#include "tests/support/host_exporter.h"
#include "tests/support/process_use.h"
#include "tests/support/wait.h"

namespace jvm_exporter::test {
namespace {

namespace fs = std::filesystem;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;

constexpr const char* kSuccessful = "jvm_exporter_config_last_reload_successful";
constexpr const char* kCrossings = "jvm_memory_threshold_crossings_total";
constexpr const char* kHealth = "jvm_exporter_collector_success";

/// Returns a scrape from after the edit has applied, and both lanes have taken it up.
Scrape Edit(Jvm& jvm, const std::string& text) {
  constexpr const char* kTime = "jvm_exporter_config_last_reload_success_timestamp_seconds";
  const double before = jvm.Scrape().Value(kTime);
  jvm.files().Write("config.yaml", text);
  jvm.ScrapeUntil("the edit", [&](const Scrape& scrape) { return scrape.Value(kTime) > before; });
  jvm.FreshScrape("native");
  return jvm.FreshScrape("sampler");
}

std::set<std::string> Names(const Scrape& scrape) {
  std::set<std::string> names;
  for (const Series& series : scrape.all()) names.insert(series.name);
  return names;
}

class Reload : public testing::TestWithParam<Runtime> {};
INSTANTIATE_ON(Reload, Spread({{8, Gc::kSerial}, {17, Gc::kG1}, {25, Gc::kParallel}}));

TEST_P(Reload, ChangesThresholdsAndKeepsTheCountsOfTheOthers) {
  const std::string kept = "{name: kept, pool: old, above: 64MiB}";
  Jvm jvm(GetParam(), {.flags = {"-Xmn32m"},
                       .config = "thresholds: [" + kept +
                                 ", {name: moved, pool: old, above: 64MiB}, {name: gone, pool: old, above: 64MiB}]"});
  jvm.Run("Heap.spike 80 2");
  Edit(jvm, "extra_thresholds: [{name: moved, pool: old, above: 100MiB}, {name: new, pool: heap, above: 64MiB}, " +
                kept + "]");
  jvm.Run("Heap.spike 80 1");
  const Scrape scrape = jvm.Scrape();
  EXPECT_EQ(scrape.Value(kCrossings, {{"threshold", "kept"}}), 3);
  EXPECT_EQ(scrape.Value(kCrossings, {{"threshold", "moved"}}), 0);
  EXPECT_EQ(scrape.Value(kCrossings, {{"threshold", "new"}}), 1);
  EXPECT_EQ(scrape.Value("jvm_memory_threshold_exact", {{"threshold", "new"}}), 1);
  EXPECT_TRUE(scrape.Has(kCrossings, {{"threshold", "old_after_gc"}}));
  EXPECT_THAT(scrape.text(), testing::Not(HasSubstr("\"gone\"")));
  EXPECT_THAT(Get(jvm.port().number(), "/events").body, HasSubstr(R"("threshold":"gone")"));
  EXPECT_EQ(jvm.Exit(), 0);
  EXPECT_EQ(jvm.process().Stderr(), "");
}

TEST_P(Reload, SwitchesEverySourceOffAndOnAsARestartWould) {
  const std::string thresholds = "extra_thresholds: [{name: spike, pool: old, above: 64MiB}]\n";
  const std::string more = "collectors: {thread_groups: true, environment: {names: [PATH]}}";
  Jvm jvm(GetParam(), {.flags = {"-Xcheck:jni", "-Xmn32m"}, .config = thresholds});
  jvm.Run("Heap.spike 80 1");
  std::set<std::string> all = Names(jvm.FreshScrape());
  std::string none = "collectors:\n";
  const std::set<std::string> fixed = {"gc_pauses", "native", "pool_probes", "sampler"};
  for (const std::string& source : jvm.Scrape().ValuesOf(kHealth, "collector")) {
    if (!fixed.contains(source)) none += "  " + source + ": false\n";
  }

  const Scrape off = Edit(jvm, none);
  EXPECT_EQ(off.ValuesOf(kHealth, "collector"), fixed);
  EXPECT_THAT(Names(off),
              testing::Each(testing::AnyOf(testing::StartsWith("jvm_exporter_"), testing::StartsWith("jvm_gc_"),
                                           "jvm_incident_last_timestamp_seconds", "jvm_application_info")));

  const Scrape on = Edit(jvm, thresholds + more);
  all.insert({"jvm_thread_group_threads", "jvm_environment_variable_info"});
  EXPECT_THAT(Names(on), testing::IsSupersetOf(all));
  EXPECT_THAT(Failures(on), IsEmpty());
  EXPECT_EQ(on.Value(kCrossings, {{"threshold", "spike"}}), 0) << "the JVM's old peak is no new crossing";
  jvm.Run("Heap.spike 80 1");
  EXPECT_EQ(jvm.Scrape().Value(kCrossings, {{"threshold", "spike"}}), 1);
  EXPECT_EQ(jvm.Exit(), 0);
  EXPECT_EQ(jvm.process().Stderr(), "");
  EXPECT_EQ(jvm.process().Stdout(), "reply 1: \nreply 2: \nreply 3: \n");
}

TEST(AnEdit, ThatIsBadOrCannotBeTestedGetsOneLineEach) {
  Jvm jvm(DefaultRuntime(), {.config = "legacy_names: true"});
  EXPECT_EQ(jvm.Scrape().Value(kSuccessful), 1);
  jvm.files().Write("config.yaml", "legacy_names: flase");
  EXPECT_TRUE(
      jvm.ScrapeUntil("the failure", [](const Scrape& s) { return s.Value(kSuccessful) == 0; }).Has("jvm_info"));
  const Scrape mended = Edit(jvm, "thresholds: [{name: lost, pool: nowhere, above: 1m}]");
  EXPECT_EQ(mended.Value(kSuccessful), 1);
  EXPECT_FALSE(mended.Has("jvm_info"));
  EXPECT_THAT(jvm.process().Stderr(), testing::MatchesRegex("jvm_exporter: [^\n]*config.yaml:1: legacy_names[^\n]*\n"
                                                            "jvm_exporter: threshold 'lost' is not tested[^\n]*\n"));
}

TEST(AnEdit, AddsAPasswordAndNeverTakesItAway) {
  Jvm jvm(DefaultRuntime(), {.config = "legacy_names: true"});
  const std::uint16_t port = jvm.port().number();
  jvm.files().Write("config.yaml", std::string("basic_auth_users: {prom: '") + kSecretHash + "'}");
  WaitUntil("a refusal", [&] { return Get(port, "/metrics").status == 401; });
  jvm.files().Write("config.yaml", "");
  WaitUntil("a line", [&] {
    EXPECT_EQ(Get(port, "/metrics").status, 401);
    return !jvm.process().Stderr().empty();
  });
  EXPECT_EQ(Get(port, "/metrics").status, 401);
  EXPECT_EQ(Scrape(Get(port, "/metrics", std::string("Authorization: ") + kPromLogin + "\r\n").body).Value(kSuccessful),
            0);
  EXPECT_THAT(jvm.process().Stderr(), HasSubstr("a restart is needed for removing the passwords"));
}

TEST(AnEdit, ComesThroughKubernetesSymlinkSwap) {
  const TempDir volume;
  const ReservedPort port;
  volume.Write("..old/a.yaml", "");
  fs::create_symlink("..old", volume / "..data");
  fs::create_symlink("..data/a.yaml", volume / "a.yaml");
  const Jvm jvm(DefaultRuntime(), {.argument = port.address() + ":" + (volume / "a.yaml")});
  volume.Write("..new/a.yaml", "legacy_names: true");
  fs::create_symlink("..new", volume / "..data_tmp");
  fs::rename(volume / "..data_tmp", volume / "..data");
  fs::remove_all(volume / "..old");
  WaitUntil("the edit", [&] { return Scrape(Get(port.number(), "/metrics").body).Has("jvm_info"); });
}

TEST(NoFile, MeansNoDiskLaneAndNoReloadSeries) {
  Jvm jvm;
  EXPECT_FALSE(jvm.Scrape().Has(kSuccessful));
  EXPECT_EQ(ThreadsNamed(jvm.process().pid(), "jvmexp-disk"), 0);
}

TEST_P(Reload, StartsToServeOnceABadFileIsMended) {
  const TempDir dir;
  const ReservedPort port;
  Jvm jvm(GetParam(),
          {.flags = {"-Xcheck:jni", "-Xmn32m"}, .argument = dir.Write("a.yaml", "lsiten: " + port.address())});
  jvm.Run("Heap.spike 80 1");
  EXPECT_FALSE(Connection(port.number()).connected());
  dir.Write("a.yaml", "thresholds: [{name: spike, pool: old, above: 64MiB}]\nlisten: " + port.address());
  const auto scrape = [&] { return Scrape(Get(port.number(), "/metrics").body); };
  WaitUntil("the first sample", [&] { return HasFirstSample(scrape()); });
  jvm.Run("Heap.spike 80 2");
  EXPECT_EQ(scrape().Value(kCrossings), 2);
  EXPECT_EQ(scrape().Value(kSuccessful), 1);
  EXPECT_THAT(Failures(scrape()), IsEmpty());
  EXPECT_EQ(jvm.Exit(), 0);
  EXPECT_THAT(jvm.process().Stderr(), testing::MatchesRegex("jvm_exporter: [^\n]*lsiten[^\n]*\n"));
}

TEST(ABadFile, LeavesTheJvmToALaterAttach) {
  const TempDir dir;
  Jvm jvm(DefaultRuntime(), {.argument = dir.Write("a.yaml", "lsiten: 1")});
  EXPECT_EQ(
      RunCommand({"jattach", std::to_string(jvm.process().pid()), "load", AgentPath(), "true", jvm.port().address()})
          .status,
      0);
  EXPECT_THAT(Failures(jvm.FirstSample()), IsEmpty());
  WaitUntil("the first agent's threads to end", [&] {
    return ThreadsNamed(jvm.process().pid(), "jvmexp-disk") + ThreadsNamed(jvm.process().pid(), "jvmexp-waiter") == 0;
  });
  EXPECT_EQ(jvm.Exit(), 0);
}

TEST(HostMode, TakesUpAnEditThoughItsNextPollIsAMinuteAway) {
  Jvm jvm(DefaultRuntime(Gc::kSerial), {.agent = false});
  const std::string kept = "thresholds: [{name: kept, pool: old, above: 1MiB}]\n";
  HostExporter host({jvm.process().pid()}, kept);
  jvm.Run("Heap.retain 8");
  jvm.Run("Heap.gc 1");
  host.ScrapeUntil("the crossing", [](const Scrape& scrape) { return scrape.Sum(kCrossings) == 1; });

  host.Edit(kept + "collectors: {process: false}\nhost: {poll_interval: 1m}");
  host.ScrapeUntil("the first edit", [](const Scrape& scrape) { return !scrape.Has("process_cpu_seconds_total"); });
  host.Edit(
      kept +
      "extra_thresholds: [{name: new, pool: old, above: 1GiB}]\nhost: {poll_interval: 1m, verbose_gc_logs: '" SOURCE_DIR
      "/tests/hooks/openj9/logs/omr-gencon.xml'}");
  const Labels own = {{"pid", std::to_string(jvm.process().pid())}};
  WaitUntil(
      "the second edit",
      [&] {
        const Scrape scrape = host.Scrape();
        return scrape.Select(kCrossings, own).size() == 2 && scrape.Has("jvm_gc_pause_seconds_count");
      },
      std::chrono::seconds(45));
  EXPECT_EQ(host.Scrape().Sum(kCrossings, own), 1);

  host.Edit("host: [");
  EXPECT_THAT(host.ScrapeUntil("the failure", [](const Scrape& s) { return s.Value(kSuccessful) == 0; })
                  .ValuesOf(kCrossings, "threshold"),
              ElementsAre("kept", "new"));
}

}  // namespace
}  // namespace jvm_exporter::test
