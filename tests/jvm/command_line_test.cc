#include <gmock/gmock.h>
#include <sys/stat.h>

#include <csignal>
#include <fstream>

#include "tests/support/fake_procfs.h"
#include "tests/support/host_exporter.h"
#include "tests/support/jvm.h"

namespace jvm_exporter::test {
namespace {

using testing::AllOf;
using testing::HasSubstr;

Finished Cli(Strings arguments) {
  arguments.insert(arguments.begin(), CliPath());
  return RunCommand(arguments);
}

void ExpectOneLine(const std::string& text, const Strings& parts) {
  EXPECT_EQ(std::ranges::count(text, '\n'), 1) << text;
  EXPECT_THAT(text, testing::StartsWith("jvm_exporter: "));
  for (const std::string& part : parts) EXPECT_THAT(text, HasSubstr(part));
}

void ExpectFailure(const Strings& arguments, const Strings& parts) {
  const Finished run = Cli(arguments);
  EXPECT_EQ(run.status, 1);
  EXPECT_EQ(run.out, "");
  ExpectOneLine(run.err, parts);
}

/// Runs an application to its end under an agent that cannot serve, and returns its stderr.
std::string StderrUnder(const std::string& argument, const ReservedPort* silent_port = nullptr) {
  Jvm jvm(DefaultRuntime(), {.argument = argument});
  jvm.Run("Heap.gc 1");
  if (silent_port != nullptr) {
    EXPECT_EQ(Get(silent_port->number(), "/metrics").status, 0);
  }
  EXPECT_EQ(jvm.Exit(), 0);
  EXPECT_EQ(jvm.process().Stdout(), "reply 1: \nreply 2: \n");
  return jvm.process().Stderr();
}

TEST(BadStart, ABusyPortGetsOneLineAndTheApplicationRuns) {
  const ReservedPort port;
  port.Occupy();
  ExpectOneLine(StderrUnder(port.address()), {port.address()});
}

TEST(BadStart, ABadArgumentOrFileGetsOneLineAndNothingIsServed) {
  const TempDir dir;
  const ReservedPort port;
  ASSERT_EQ(mkfifo((dir / "fifo").c_str(), 0600), 0);
  const std::pair<std::string, const char*> cases[] = {
      {dir / "missing.yaml", "No such file"},
      {dir.Write("misspelt.yaml", "\nbasic_auth_user: {}\n"),
       ":2: basic_auth_user: unknown key: did you mean 'basic_auth_users'?"},
      {dir / "fifo", "not a regular file"},
      {dir.Write("deep.yaml", std::string(19'000, '[')), "nested more deeply"}};
  for (const auto& [file, problem] : cases)
    ExpectOneLine(StderrUnder(port.address() + ":" + file, &port), {file, problem});
  ExpectOneLine(StderrUnder("94040"), {"94040", "65535"});
}

TEST(CommandLine, HasHelpWithExamplesAndAVersion) {
  EXPECT_THAT(Cli({"--help"}).out, AllOf(HasSubstr("Examples:"), HasSubstr("check-config"), HasSubstr("-agentpath")));
  EXPECT_THAT(Cli({"host", "--help"}).out, AllOf(HasSubstr("--web.listen-address"), HasSubstr("--config.file")));
  EXPECT_THAT(Cli({"--version"}).out, testing::MatchesRegex("jvm_exporter [0-9]+\\.[0-9]+\\.[0-9]+\n"));
  for (const Strings& wrong : {Strings{}, Strings{"hots"}, Strings{"dump"}, Strings{"host", "--port=1"}}) {
    EXPECT_EQ(Cli(wrong).status, 2);
  }
}

TEST(CommandLine, CheckConfigPrintsTheConfigurationOrTheError) {
  const TempDir dir;
  const Finished good = Cli({"check-config", dir.Write("a.yaml", "thresholds: [{name: a, pool: OLD, above: 0.5g}]")});
  EXPECT_EQ(good.status, 0);
  EXPECT_THAT(good.out, HasSubstr("{name: a, pool: old, kind: usage, above: 512MiB}"));
  EXPECT_EQ(Cli({"check-config", dir.Write("b.yaml", good.out)}).out, good.out);
  ExpectFailure({"check-config", dir.Write("c.yaml", "listen: x")}, {"c.yaml:1: listen: "});
  ExpectFailure({"check-config", dir.Write("d.yaml", "tls_server_config: {cert_file: a.yaml, key_file: lost.key}")},
                {dir / "lost.key"});
}

TEST(CommandLine, CheckConfigWarnsOfAThresholdThatCanNeverBeTested) {
  const TempDir dir;
  const Finished check =
      Cli({"check-config",
           dir.Write("a.yaml", "extra_thresholds: [{name: a, pool: container, kind: collection_usage, above: 1m}]")});
  EXPECT_EQ(check.status, 0);
  EXPECT_THAT(check.out, HasSubstr("extra_thresholds:\n  - {name: a, "));
  ExpectOneLine(check.err, {"a.yaml: warning: threshold 'a'", "use kind: usage"});
}

TEST(CommandLine, HostFailsAtOnceIfItCannotServe) {
  const FakeProcfs procfs;
  const ReservedPort port;
  port.Occupy();
  ExpectFailure({"host", "--path.procfs", procfs.path(), "--web.listen-address", port.address()}, {port.address()});
  ExpectFailure({"host", "--web.listen-address=nowhere"}, {"--web.listen-address", "host:port"});
  ExpectFailure({"host", "--config.file", procfs.path() + "/missing"}, {"missing"});
  ExpectFailure({"host", "--path.procfs", procfs.path() + "/missing"}, {"cannot list the processes"});
}

TEST(Dump, NamesEachFileThatItCannotReadAndPrintsTheRest) {
  const TempDir dir;
  ASSERT_EQ(mkfifo((dir / "fifo").c_str(), 0600), 0);
  const std::pair<std::string, const char*> cases[] = {
      {dir / "missing", "No such file"},
      {dir / "fifo", "not a regular file"},
      {dir.path(), "not a regular file"},
      {dir.Write("empty", ""), "empty"},
      {dir.Write("gc.log", "[0.004s][info][gc] Using G1\n"), "neither"},
      {dir.Write("r23.xml", "<verbosegc version='200811_07'>\n<af type='tenured' id='1'/>\n"), "before R26"},
      {dir.Write("cut", RealPerfData().substr(0, 5000)), "damaged"},
      {dir.Write("huge", RealPerfData() + std::string(3 << 20, '\0')), "too large"}};
  for (const auto& [file, problem] : cases) ExpectFailure({"dump", file}, {file + ": ", problem});

  const Finished mixed =
      Cli({"dump", dir.Write("g1", RealPerfData()), dir / "cut", dir.Write("a \"b\"", RealPerfData("serial"))});
  EXPECT_EQ(mixed.status, 1);
  EXPECT_THAT(Scrape(mixed.out).ValuesOf("jvm_threads_current", "file"),
              testing::ElementsAre(dir / "a \"b\"", dir / "g1"));
}

/// One pause of `milliseconds`, in the given second of the log, that leaves 60 of 100 MB in the tenured pool.
std::string Pause(int second, int milliseconds) {
  const std::string at = " timestamp=\"2024-01-01T00:00:0" + std::to_string(second) + ".000\"";
  const auto id = [&](int n) { return " id=\"" + std::to_string(second * 10 + n) + "\"" + at; };
  const std::string memory =
      R"(<mem-info free="40000000" total="100000000"><mem type="tenure" free="40000000" total="100000000"/></mem-info>)";
  const std::string duration = " durationms=\"" + std::to_string(milliseconds) + "\"";
  return "<exclusive-start" + id(1) + "/>\n<gc-start type=\"global\"" + id(2) + ">" + memory +
         "</gc-start>\n<gc-end type=\"global\"" + id(3) + duration + ">" + memory + "</gc-end>\n<exclusive-end" +
         id(4) + duration + "/>\n";
}

constexpr char kKept[] = "thresholds: [{name: kept, pool: old, kind: collection_usage, above: 50m}]";

TEST(Dump, ReadsARotatedVerboseGcLogAsOneJvm) {
  const TempDir dir;
  const Finished dump =
      Cli({"dump", "--config.file", dir.Write("a.yaml", kKept), dir.Write("gc.xml.001", Pause(1, 250)),
           dir.Write("gc.xml.002", Pause(2, 500)), dir.Write("perf", RealPerfData())});
  EXPECT_EQ(dump.status, 0) << dump.err;
  const Scrape scrape(dump.out);
  EXPECT_EQ(scrape.Sum("jvm_gc_pause_seconds_sum", {{"file", dir / "gc.xml"}}), 0.75);
  EXPECT_EQ(scrape.Value("jvm_memory_threshold_crossings_total"), 1);
  EXPECT_TRUE(scrape.Has("jvm_threads_current", {{"file", dir / "perf"}}));
}

TEST(HostMode, FollowsTheVerboseGcLogsThatItsFileNames) {
  const TempDir dir;
  const std::string log = dir.Write("gc.xml.001", Pause(1, 250));
  HostExporter host({}, kKept, "verbose_gc_logs: ['" + (dir / "gc.xml*") + "']");
  const auto until_paused = [&](double seconds) {
    return host.ScrapeUntil("the pauses", [&](const Scrape& scrape) {
      return scrape.Sum("jvm_gc_pause_seconds_sum", {{"file", dir / "gc.xml"}}) == seconds;
    });
  };
  until_paused(0.25);
  std::ofstream(log, std::ios::app) << Pause(2, 500);
  dir.Write("gc.xml.002", Pause(3, 1000));
  EXPECT_EQ(until_paused(1.75).Value("jvm_memory_threshold_crossings_total"), 1);
  EXPECT_THAT(Get(host.port().number(), "/events").body, HasSubstr(dir / "gc.xml"));
  host.process().Signal(SIGINT);
  EXPECT_EQ(host.process().Wait(), 0);
}

}  // namespace
}  // namespace jvm_exporter::test
