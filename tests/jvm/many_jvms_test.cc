// JVMs that share one flag, and the ways in which Prometheus then finds them and tells them apart.

#include <gmock/gmock.h>

#include <list>
#include <nlohmann/json.hpp>

#include "tests/support/credentials.h"
#include "tests/support/host_exporter.h"
#include "tests/support/jvm.h"
#include "tests/support/prometheus.h"
#include "tests/support/wait.h"

namespace jvm_exporter::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

std::set<std::string> WhoAnswers(std::uint16_t port) {
  return Scrape(Get(port, "/metrics").body).ValuesOf("jvm_application_info", "app");
}

std::string PidOf(Jvm& jvm) { return std::to_string(jvm.process().pid()); }

/// Ports that follow each other.
struct PortRange {
  explicit PortRange(std::size_t count) {
    while (ports.size() < count) {
      try {
        ports.emplace_back(ports.empty() ? 0 : ports.back().number() + 1);
      } catch (const std::system_error&) {
        ports.clear();
      }
    }
  }

  [[nodiscard]] std::string argument() const {
    return ports.front().address() + "-" + std::to_string(ports.back().number());
  }

  std::list<ReservedPort> ports;
};

class Application : public testing::TestWithParam<Runtime> {};
INSTANTIATE_ON(Application, Runtimes({Gc::kG1}));

TEST_P(Application, HasTheNameThatHostModeGivesItAndNoArgument) {
  const TempDir folder;
  const std::string jar = folder / "my shop.jar";
  std::filesystem::copy_file(WorkloadJar(), jar);
  ASSERT_EQ(RunCommand({GetParam().jdk.Tool("jar"), "ufe", jar, "Workload"}).status, 0);
  for (const bool through_jar : {false, true}) {
    Jvm jvm(GetParam(), {.through_jar = through_jar, .program = {"-jar", jar, "Workload.ready"}});
    EXPECT_THAT(WhoAnswers(jvm.port().number()), ElementsAre("my shop.jar"));
    const Finished dump = RunCommand({CliPath(), "dump", PidOf(jvm)});
    EXPECT_THAT(Scrape(dump.out).ValuesOf("jvm_process_info", "app"), ElementsAre("my shop.jar"));
  }
}

TEST(Port, IsLeftToAServerThatRestarts) {
  const ReservedPort port;
  std::optional<Jvm> server(std::in_place, DefaultRuntime(), JvmOptions{.argument = port.address()});
  Jvm tool(DefaultRuntime(), {.argument = port.address(), .program = {"-cp", WorkloadJar(), "Tool"}});
  tool.Run("Workload.ready");
  server->Exit();
  // Long enough for the tool to have tried twice.
  Jvm bystander;
  for (int i = 0; i < 2; ++i) bystander.FreshScrape();
  server.emplace(DefaultRuntime(), JvmOptions{.argument = port.address()});
  EXPECT_THAT(WhoAnswers(port.number()), ElementsAre("Workload"));
  EXPECT_EQ(server->process().Stderr(), "");
}

TEST(Port, OfAnotherApplicationIsTakenAfterAMinute) {
  const ReservedPort port;
  Jvm server(DefaultRuntime(), {.argument = port.address()});
  Jvm tool(DefaultRuntime(), {.argument = port.address(), .program = {"-cp", WorkloadJar(), "Tool"}});
  tool.Run("Workload.ready");
  const auto before_its_end = std::chrono::steady_clock::now();
  server.Exit();
  WaitUntil(
      "the tool to answer", [&] { return WhoAnswers(port.number()).contains("Tool"); }, std::chrono::seconds(200));
  EXPECT_GE(std::chrono::steady_clock::now() - before_its_end, std::chrono::seconds(60));
  EXPECT_THAT(tool.process().Stderr(), testing::MatchesRegex("jvm_exporter: [^\n]*already in use[^\n]*60 s[^\n]*\n"));
}

TEST(Targets, LetPrometheusFollowWorkersThatShareACommandLine) {
  const PortRange range(2);
  const JvmOptions options{.argument = range.argument()};
  Jvm first(DefaultRuntime(), options), second(DefaultRuntime(), options), waiting(DefaultRuntime(), options);
  Jvm bare(DefaultRuntime(), {.agent = false});
  EXPECT_THAT(waiting.process().Stderr(), HasSubstr("each port is already in use"));
  const HostExporter host(
      {first.process().pid(), second.process().pid(), waiting.process().pid(), bare.process().pid()});
  const Prometheus prometheus(
      {.configuration =
           "global: {scrape_interval: 1s}\nscrape_configs: [{job_name: jvm, http_sd_configs: [{url: 'http://" +
           host.port().address() + "/targets', refresh_interval: 1s}]}]"});
  const auto await = [&](const Labels& pid_by_instance) {
    WaitUntil("the workers", [&] {
      Labels seen;
      const std::vector<Series> all = prometheus.Query("jvm_application_info{app='Workload'}");
      for (const Series& one : all) seen[one.labels.at("instance")] = one.labels.at("pid");
      return all.size() == seen.size() && seen == pid_by_instance;
    });
  };
  const std::string low = range.ports.front().address(), high = range.ports.back().address();
  await({{low, PidOf(first)}, {high, PidOf(second)}});
  first.Exit();
  await({{low, PidOf(waiting)}, {high, PidOf(second)}});
  second.Exit();
  await({{low, PidOf(waiting)}});
  EXPECT_EQ(Get(range.ports.front().number(), "/targets").status, 404);
}

TEST(Targets, HaveHttpsForAnAgentThatStartsWithTlsOrIsGivenIt) {
  const Certificates files;
  files.Issue("server");
  const std::string tls = files.ServerConfig();
  const TempDir folder;
  const ReservedPort port;
  Jvm secure(DefaultRuntime(), {.argument = port.address() + ":" + folder.Write("config.yaml", tls)});
  secure.Run("Workload.ready");
  Jvm edited(DefaultRuntime(), {.config = "legacy_names: true"});
  const HostExporter host({secure.process().pid(), edited.process().pid()});
  host.ScrapeUntil("both JVMs", [](const Scrape& one) { return one.ValuesOf("jvm_process_info", "pid").size() == 2; });
  const auto await = [&](const Labels& scheme_by_pid) {
    WaitUntil("the schemes", [&] {
      Labels seen;
      for (const nlohmann::json& group : nlohmann::json::parse(Get(host.port().number(), "/targets").body))
        seen[group["labels"]["pid"]] = group["labels"].value("__scheme__", "http");
      return seen == scheme_by_pid;
    });
  };
  await({{PidOf(secure), "https"}, {PidOf(edited), "http"}});
  edited.files().Write("config.yaml", tls);
  await({{PidOf(secure), "https"}, {PidOf(edited), "https"}});
}

TEST(Labels, AreOnEverySeriesAsTextAndFollowAnEdit) {
  const std::string zone = "a: \"b\", {c}\\ é\n${TIER}";
  const std::string rules =
      "\nrules: [{pattern: 'app<type=(One)><>Value', name: own, labels: {tier: $1}}, {pattern: 'app<'}]";
  Jvm jvm(DefaultRuntime(), {.config = "labels:\n  zone: ${ZONE}\n  tier: x-${TIER:-web}\n  none: ${TIER:-}" + rules,
                             .environment = {"ZONE=" + zone}});
  jvm.Run("Beans.constant One 1");
  const Scrape scrape = jvm.ScrapeUntil("the bean", [](const Scrape& one) { return one.Has("own"); });
  EXPECT_EQ(std::ranges::count_if(scrape.all(),
                                  [&](const Series& one) {
                                    return one.labels.at("zone") == zone &&
                                           one.labels.at("tier") == (one.name == "own" ? "One" : "x-web") &&
                                           !one.labels.contains("none");
                                  }),
            scrape.all().size());
  jvm.files().Write("config.yaml", "labels: {zone: b}" + rules);
  jvm.ScrapeUntil("the edit", [](const Scrape& one) {
    return one.Has("own", {{"zone", "b"}}) && one.Has("jvm_threads_current", {{"zone", "b"}});
  });
}

TEST(Paths, AJobWrittenForJmxExporterGetsMetricsAtTheRoot) {
  Jvm jvm(DefaultRuntime(), {.config = "metrics_path: /prom"});
  const Prometheus prometheus({.targets = {jvm.port().address()}, .scrape_config = "metrics_path: /"});
  EXPECT_EQ(prometheus.QueryUntil("jvm_memory_max_bytes{area='heap'}").at(0).value, 256 * kMiB);
  for (const char* accept : {"", "Accept: */*\r\n", "Accept: text/html,application/xhtml+xml,*/*;q=0.8\r\n"})
    EXPECT_THAT(Get(jvm.port().number(), "/", accept).body, testing::StartsWith("<!doctype html>")) << accept;
  for (const char* path : {"/prom", "/metrics"})
    EXPECT_TRUE(Scrape(Get(jvm.port().number(), path).body).Has("jvm_threads_current"));
}

TEST(DumpOfAPid, AgreesWithJstatAndSaysWhatIsNoJvm) {
  Jvm jvm(DefaultRuntime(Gc::kSerial), {.agent = false});
  jvm.Run("Heap.gc 4");
  const Finished dump = RunCommand({CliPath(), "dump", PidOf(jvm)});
  EXPECT_EQ(dump.status, 0);
  const Scrape scrape(dump.out);
  const std::string counters =
      RunCommand({DefaultRuntime().jdk.Tool("jstat"), "-J-Djstat.showUnsupported=true", "-snap", PidOf(jvm)}).out;
  EXPECT_THAT(counters, HasSubstr("sun.gc.collector.1.invocations=4\n"));
  EXPECT_EQ(scrape.Value("jvm_gc_collection_seconds_count", {{"gc", "MarkSweepCompact"}, {"pid", PidOf(jvm)}}), 4);
  EXPECT_GT(scrape.Value("process_resident_memory_bytes"), kMiB);
  EXPECT_FALSE(scrape.Has("jvm_memory_pool_peak_used_bytes"));

  Jvm hidden(DefaultRuntime(), {.flags = {"-XX:-UsePerfData"}, .agent = false});
  const Finished bad = RunCommand({CliPath(), "dump", std::to_string(getpid()), "999999999", PidOf(hidden)});
  EXPECT_EQ(bad.status, 1);
  EXPECT_THAT(bad.err,
              testing::AllOf(HasSubstr("is not a JVM"), HasSubstr("no such process"), HasSubstr("PerfData is off")));
}

}  // namespace
}  // namespace jvm_exporter::test
