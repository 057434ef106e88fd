// What was written against a release keeps working. Today's build may give more, never less.

#include <gmock/gmock.h>

#include <nlohmann/json.hpp>
#include <regex>
#include <sstream>

#include "metrics/catalog/catalog.h"
#include "tests/support/credentials.h"
#include "tests/support/edited_copy.h"
#include "tests/support/faults.h"
#include "tests/support/host_exporter.h"
#include "tests/support/wait.h"

namespace jvm_exporter::test {
namespace {

using testing::HasSubstr;
using testing::IsEmpty;
using testing::StartsWith;
using Lines = std::set<std::string>;

std::string Released(const std::string& file) { return ReadFile(SOURCE_DIR "/tests/released/98a040d/" + file); }

Lines LinesOf(const std::string& text) {
  Lines lines;
  std::istringstream in(text);
  for (std::string line; std::getline(in, line);) lines.insert(line);
  return lines;
}

/// The lines of `released` that `today` lacks.
Lines Lost(const std::string& released, const std::string& today) {
  Lines lost = LinesOf(released);
  EXPECT_GT(lost.size(), 40);
  for (const std::string& line : LinesOf(today)) lost.erase(line);
  return lost;
}

/// Each sample as `name{label,label}`.
std::string Shape(const std::string& scrape) {
  static const std::regex values(R"(="([^"\\]|\\.)*"| [^ ]+$)");
  std::string shape;
  for (const std::string& line : LinesOf(scrape)) shape += std::regex_replace(line, values, "") + "\n";
  return shape;
}

TEST(Released, FamiliesKeepTheirTypesAndLabels) {
  std::ostringstream today;
  for (const CatalogSection& section : kCatalog) {
    for (const Family* family : section.families) {
      today << family->name << ' ' << TypeName(family->type);
      for (const std::string_view label : family->labels) today << (label.empty() ? "" : " ") << label;
      today << '\n';
    }
  }
  EXPECT_THAT(Lost(Released("families.txt"), today.str()), IsEmpty());
}

TEST(Released, DumpKeepsItsSeries) {
  const TempDir dir;
  const std::string tests = SOURCE_DIR "/tests/";
  const Finished dump =
      RunCommand({CliPath(), "dump", "--config.file", dir.Write("a.yaml", "legacy_names: true"),
                  tests + "fuzz/corpus/perf_data/jdk17_g1", tests + "hooks/openj9/logs/omr-gencon-compact.xml"});
  EXPECT_EQ(dump.status, 0) << dump.err;
  EXPECT_THAT(Lost(Released("dump.series.txt"), Shape(dump.out)), IsEmpty());
}

class ReleasedOn : public testing::TestWithParam<Runtime> {};
INSTANTIATE_ON(ReleasedOn, Runtimes({Gc::kG1}, {17}));

void ExpectTheRoutes(std::uint16_t port) {
  const std::pair<std::string, const char*> routes[] = {
      {"/metrics", "text/plain; version=0.0.4"},
      {"/metrics?name[]=jvm_threads_current", "text/plain; version=0.0.4"},
      {"/events", "application/json"},
      {"/", "text/html"},
      {"/status/status.js", "text/javascript"},
      {"/status/status.css", "text/css"},
      {"/-/healthy", "text/plain"},
      {"/-/ready", "text/plain"}};
  for (const auto& [path, type] : routes) {
    const HttpReply reply = Get(port, path);
    EXPECT_EQ(reply.status, 200) << path;
    EXPECT_THAT(reply.Header("content-type"), StartsWith(type)) << path;
  }
  EXPECT_THAT(Get(port, "/metrics", "Accept: application/openmetrics-text\r\n").body, testing::EndsWith("# EOF\n"));
}

/// By type, the fields of the events with their JSON types.
std::map<std::string, Lines> EventFields(std::uint16_t port) {
  const auto document = nlohmann::json::parse(Get(port, "/events").body);
  EXPECT_TRUE(document.at("now").is_number());
  std::map<std::string, Lines> fields;
  for (const auto& event : document.at("events")) {
    for (const auto& field : event.items())
      fields[event.at("type")].insert(field.key() + " " + field.value().type_name());
  }
  return fields;
}

TEST_P(ReleasedOn, TheAgentAndHostModeKeepTheirSeriesAndRoutes) {
  Jvm jvm(GetParam(), {.config = "legacy_names: true"});
  const HostExporter host({jvm.process().pid()}, "legacy_names: true");
  jvm.Run("Heap.gc 1");
  EXPECT_THAT(Lost(Released("agent.series.txt"), Shape(jvm.FreshScrape().text())), IsEmpty());
  const Scrape polled =
      host.ScrapeUntil("the collection", [](const Scrape& s) { return s.Has("jvm_gc_live_data_bytes"); });
  EXPECT_THAT(Lost(Released("host.series.txt"), Shape(polled.text())), IsEmpty());
  ExpectTheRoutes(jvm.port().number());
  ExpectTheRoutes(host.port().number());
  EXPECT_THAT(EventFields(host.port().number())["collection"], testing::Contains("labels object"));
}

TEST_P(ReleasedOn, EventsKeepTheirFields) {
  Jvm jvm(GetParam(), {.config = "thresholds: [{name: spike, pool: old, above: 16MiB}]"});
  jvm.Run("Heap.spike 20 1");
  std::map<std::string, Lines> fields = EventFields(jvm.port().number());
  EXPECT_THAT(fields["crossing"],
              testing::IsSupersetOf({"sequence number", "time number", "threshold string", "pool string", "kind string",
                                     "used_bytes number", "limit_bytes number"}));
  EXPECT_THAT(fields["collection"],
              testing::IsSupersetOf({"sequence number", "time number", "gc string", "cause string",
                                     "pause_seconds number", "heap_before_bytes number", "heap_after_bytes number"}));
}

TEST_P(ReleasedOn, TheFileWithEveryKeyMeansWhatItDidAndRunsAnAgent) {
  const Certificates files;
  files.Issue("server");
  files.Issue("client");
  const TempDir dir;
  for (const char* pem : {"server.crt", "server.key", "ca.crt"}) dir.Write(pem, ReadFile(files / pem));
  const std::string config = dir.Write("a.yaml", Released("every_key.yaml"));
  EXPECT_THAT(Lost(Replaced(Released("every_key.printed.txt"), {{"FOLDER", dir.path()}}),
                   RunCommand({CliPath(), "check-config", config}).out),
              IsEmpty());

  const ReservedPort port;
  Jvm jvm(GetParam(), {.argument = port.address() + ":" + config});
  Scrape scrape{std::string()};
  WaitUntil("the last of the sources", [&] {
    scrape = Scrape(
        RunCommand({"curl", "--noproxy", "*", "--fail", "--user", "prom:secret", "--cacert", files / "ca.crt", "--cert",
                    files / "client.crt", "--key", files / "client.key", "https://" + port.address() + "/metrics"})
            .out);
    return HasFirstSample(scrape);
  });
  EXPECT_THAT(scrape.ValuesOf("jvm_memory_threshold_bytes", "threshold"),
              testing::ElementsAre("buffers", "null", "spike, \"old\": é"));
  EXPECT_THAT(scrape.ValuesOf("jvm_exporter_collector_success", "collector"),
              testing::IsSupersetOf({"thread_groups", "system_properties", "modules", "class_histogram", "vm_flags"}));
  EXPECT_THAT(Failures(scrape), IsEmpty());
  EXPECT_EQ(jvm.process().Stderr(), "");
}

TEST(Released, AnEmptyFileKeepsItsDefaults) {
  const TempDir dir;
  const Finished check = RunCommand({CliPath(), "check-config", dir.Write("a.yaml", "")});
  EXPECT_THAT(Lost(Released("defaults.printed.txt"), check.out), IsEmpty());
  EXPECT_EQ(check.err, "");
}

TEST(Released, CommandsKeepTheirFlags) {
  const std::pair<const char*, Strings> commands[] = {
      {"host", {"--web.listen-address", "--config.file", "--path.procfs"}},
      {"dump", {"--config.file", "FILE"}},
      {"check-config", {"FILE"}}};
  for (const auto& [command, flags] : commands) {
    const Finished help = RunCommand({CliPath(), command, "--help"});
    EXPECT_EQ(help.status, 0) << command;
    for (const std::string& flag : flags) EXPECT_THAT(help.out, HasSubstr(flag)) << command;
  }
  EXPECT_THAT(RunCommand({CliPath(), "--version"}).out, StartsWith("jvm_exporter "));
}

TEST(Released, TheAgentKeepsEachFormOfItsArgument) {
  for (const char* form : {"PORT", "localhost:PORT", "127.0.0.1:PORT:FILE", "PORT:FILE", "FILE"}) {
    const TempDir dir;
    const ReservedPort port;
    const std::string file = dir.Write("a.yaml", "legacy_names: true\nlisten: " + port.address());
    const std::string argument = Replaced(Replaced(form, {{"PORT", std::to_string(port.number())}}), {{"FILE", file}});
    const Jvm jvm(DefaultRuntime(), {.argument = argument});
    WaitUntil(argument, [&] { return Scrape(Get(port.number(), "/metrics").body).Has("jvm_runtime_info"); });
    EXPECT_EQ(Scrape(Get(port.number(), "/metrics").body).Has("jvm_info"), argument.ends_with(file)) << argument;
  }
}

}  // namespace
}  // namespace jvm_exporter::test
