// H2's database server under the agent, judged by Prometheus and by two checkers of the formats.

#include <gmock/gmock.h>

#include "tests/support/edited_copy.h"
#include "tests/support/jvm.h"
#include "tests/support/prometheus.h"
#include "tests/support/wait.h"

namespace jvm_exporter::test {
namespace {

constexpr char kH2[] = "/usr/share/java/h2.jar";
/// A property and a variable. With a flag's name, one list of names suits every collector that takes one.
constexpr char kAwkwardSetting[] = "MaxHeapSize=\"a\"\\\n# EOF";
constexpr const char* kOptInFamilies[] = {
    "jvm_thread_group_threads", "jvm_system_property_info", "jvm_environment_variable_info", "jvm_module_info",
    "jvm_native_library_info",  "jvm_class_loaders",        "jvm_class_instances",           "jvm_flag_info"};
constexpr char kCountOpenMetricsSamples[] = R"(
import sys
from prometheus_client.openmetrics.parser import text_string_to_metric_families
print(sum(len(family.samples) for family in text_string_to_metric_families(sys.stdin.buffer.read().decode())))
)";

class RealServer : public testing::Test {
 protected:
  Jvm& Start(const std::string& config) {
    const Runtime runtime = DefaultRuntime();
    const std::string port = std::to_string(sql_port_.number());
    Jvm& h2 = h2_.emplace(
        runtime, JvmOptions{.flags = {"-Dh2.bindAddress=127.0.0.1", "-Djava.net.preferIPv4Stack=true",
                                      "-XX:NativeMemoryTracking=summary", std::string("-D") + kAwkwardSetting},
                            .config = config,
                            .environment = {kAwkwardSetting},
                            .program = {"-cp", kH2, "org.h2.tools.Server", "-tcp", "-tcpPort", port, "-ifNotExists"}});
    WaitUntil("H2 to listen", [&] { return h2.process().Stdout().find("TCP server running") != std::string::npos; });
    const Finished client =
        RunCommand({runtime.jdk.Tool("java"), "-XX:TieredStopAtLevel=1", "-cp", kH2, "org.h2.tools.Shell", "-url",
                    "jdbc:h2:tcp://" + sql_port_.address() + "/mem:shop", "-user", "sa", "-password", "", "-sql",
                    "select sum(length(space(10000 + x))) from system_range(1, 10000)"});
    EXPECT_THAT(client.out, testing::HasSubstr("150005000")) << client.err;
    return h2;
  }

  void ExpectStrictOpenMetrics() {
    const std::string body = Get(h2_->port().number(), "/metrics", "Accept: application/openmetrics-text\r\n").body;
    // Debian's package is for Debian's interpreter, which need not be the first on the path.
    const Finished parser = RunCommand({"/usr/bin/python3", "-c", kCountOpenMetricsSamples}, body);
    ASSERT_EQ(parser.status, 0) << parser.err;
    EXPECT_EQ(std::stoul(parser.out), Scrape(body).all().size());
  }

  void ExpectCleanUnderPromtool() {
    const Finished promtool = RunCommand({"promtool", "check", "metrics"}, h2_->Scrape().text());
    EXPECT_EQ(promtool.status, 0);
    EXPECT_EQ(promtool.out + promtool.err, "");
  }

 private:
  ReservedPort sql_port_;
  std::optional<Jvm> h2_;
};

TEST_F(RealServer, IsScrapedByPrometheusInValidFormats) {
  Jvm& h2 = Start("");
  const Prometheus prometheus({.targets = {h2.port().address()}});
  prometheus.QueryUntil("sum(jvm_gc_pause_seconds_count) > 0 and on () up == 1");
  EXPECT_EQ(prometheus.QueryUntil("jvm_memory_max_bytes{area='heap'}").at(0).value, 256 * kMiB);
  prometheus.QueryUntil("jvm_gc_allocated_bytes_total > 100e6");
  EXPECT_THAT(prometheus.Query("jvm_exporter_collector_failure_info"), testing::IsEmpty());
  ExpectCleanUnderPromtool();
  ExpectStrictOpenMetrics();
  EXPECT_EQ(h2.process().Stderr(), "");
}

TEST_F(RealServer, HasValidFormatsWithLegacyNames) {
  EXPECT_TRUE(Start("legacy_names: true").Scrape().Has("jvm_memory_bytes_used"));
  ExpectCleanUnderPromtool();
  ExpectStrictOpenMetrics();
}

/// The effective configuration of an empty file lists every collector: this is that list with none left off.
std::string EveryCollectorOn() {
  const TempDir files;
  const std::string defaults = RunCommand({CliPath(), "check-config", files.Write("empty.yaml", "")}).out;
  return Replaced(defaults.substr(defaults.find("collectors:")),
                  {{": false", ": true"}, {"names: []", "names: [MaxHeapSize]"}});
}

TEST_F(RealServer, HasValidFormatsWithEveryCollectorOn) {
  Start(EveryCollectorOn()).ScrapeUntil("the opt-in collectors", [](const Scrape& scrape) {
    return std::ranges::all_of(kOptInFamilies, [&](const char* name) { return scrape.Has(name); });
  });
  ExpectCleanUnderPromtool();
  ExpectStrictOpenMetrics();
}

}  // namespace
}  // namespace jvm_exporter::test
