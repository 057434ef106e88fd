#include <gmock/gmock.h>

#include <csignal>
#include <nlohmann/json.hpp>

#include "tests/support/credentials.h"
#include "tests/support/freezer.h"
#include "tests/support/gc_log.h"
#include "tests/support/receiver.h"
#include "tests/support/wait.h"

namespace jvm_exporter::test {
namespace {

using namespace std::chrono_literals;
using nlohmann::json;
using testing::HasSubstr;
using testing::Not;
using testing::StartsWith;

constexpr const char* kFailures = "jvm_exporter_push_failures_total";

/// A real one. `web` is its exporter-toolkit file, and `curl` what a client then needs.
class Pushgateway {
 public:
  explicit Pushgateway(const std::string& web = "", Strings curl = {})
      : scheme_(web.empty() ? "http://" : "https://"),
        curl_(std::move(curl)),
        process_({"prometheus-pushgateway", "--persistence.file=", "--web.listen-address=" + port_.address(),
                  "--web.config.file=" + files_.Write("web.yaml", web)}) {
    WaitUntil("the Pushgateway", [this] { return Scrape().Has("pushgateway_build_info"); });
  }

  [[nodiscard]] std::string address() const { return port_.address(); }

  [[nodiscard]] test::Scrape Scrape() const {
    Strings command = {"curl", "--silent", "--noproxy", "*", scheme_ + address() + "/metrics"};
    command.insert(command.end(), curl_.begin(), curl_.end());
    return test::Scrape(RunCommand(command).out);
  }

 private:
  TempDir files_;
  ReservedPort port_;
  std::string scheme_;
  Strings curl_;
  Process process_;
};

std::string PushTo(const std::string& address, const std::string& more = "") {
  return "push: {url: 'http://" + address + "', " + more + "}\n";
}

void AwaitFailure(Jvm& jvm, const std::string& reason) {
  jvm.ScrapeUntil(reason, [&](const Scrape& scrape) { return scrape.Sum(kFailures, {{"reason", reason}}) > 0; });
}

/// The last push has under a second, which a machine that is busy with other tests may not give it.
TEST(Alone, TheLastCollectionsAndIncidentsOfABatchJobReachAPushgateway) {
  const Pushgateway gateway;
  for (const Runtime& runtime : Runtimes({Gc::kSerial})) {
    for (const bool through_jar : {false, true}) {
      SCOPED_TRACE(runtime.Name() + (through_jar ? " through the jar" : ""));
      Jvm jvm(runtime, {.flags = {"-Xcheck:jni"},
                        .config = PushTo(gateway.address(), "job: 'night/ly é', interval: 1h") +
                                  "labels: {zone: 'a: \"b\"'}\nincludeObjectNames: ['app:*']\n"
                                  "thresholds: [{name: spike, pool: heap, above: 25%}]",
                        .through_jar = through_jar,
                        .gc_log = true});
      jvm.Run("Beans.constant Done 1");
      jvm.ScrapeUntil("the bean", [](const Scrape& scrape) { return scrape.Has("app_Done_Value"); });
      jvm.Start("Beans.constant Last 7\nHeap.spike 80 1\nHeap.gc 3" +
                std::string(through_jar ? "\nWorkload.exit 0" : ""));
      ASSERT_EQ(jvm.Exit(), 0);
      const Scrape pushed = gateway.Scrape();
      const std::set<std::string> instances = pushed.ValuesOf("jvm_application_info", "instance");
      const auto its = std::ranges::find_if(instances, [&](const std::string& one) {
        return (one + ":").find(":" + std::to_string(jvm.process().pid()) + ":") != one.npos;
      });
      ASSERT_NE(its, instances.end());
      const Labels group = {{"job", "night/ly é"}, {"zone", "a: \"b\""}, {"instance", *its}};
      const auto pauses = static_cast<double>(ParseGcLog(jvm.GcLogText()).size());
      EXPECT_EQ(pushed.Sum("jvm_gc_pause_seconds_count", group), pauses);
      EXPECT_EQ(pushed.Sum("jvm_gc_collection_seconds_count", group), pauses);
      EXPECT_EQ(pushed.Sum("jvm_memory_threshold_crossings_total", group), 1);
      EXPECT_TRUE(pushed.Has("jvm_incident_last_timestamp_seconds", group));
      EXPECT_EQ(pushed.Sum("app_Last_Value", group), 7);
      EXPECT_EQ(jvm.process().Stderr(), "");
    }
  }
  EXPECT_EQ(gateway.Scrape().Select("jvm_application_info").size(), 2 * Runtimes({Gc::kSerial}).size());
}

TEST(Alone, AJvmThatEndsAtOnceOrOfAnOutOfMemoryErrorStillPushes) {
  const Pushgateway gateway;
  Jvm brief(DefaultRuntime(), {.config = PushTo(gateway.address()), .first = "Workload.exit 0"});
  EXPECT_EQ(brief.Exit(), 0);
  EXPECT_EQ(gateway.Scrape().Value("jvm_memory_max_bytes", {{"job", "Workload"}, {"area", "heap"}}), 256 * kMiB);

  Jvm dying(DefaultRuntime(), {.config = PushTo(gateway.address(), "job: dying, interval: 1h")});
  dying.Start("Causes.dieOfMemory");
  dying.Exit();
  EXPECT_GT(gateway.Scrape().Sum("jvm_resource_exhausted_total", {{"job", "dying"}}), 0);
}

TEST(Alone, AnExitWhileAPushWaitsForSlowBeansStillPushes) {
  const Pushgateway gateway;
  Jvm jvm(DefaultRuntime(Gc::kSerial),
          {.config = PushTo(gateway.address(), "interval: 100ms") + "includeObjectNames: ['app:*']"});
  for (int i = 0; i < 4; ++i) jvm.Run("Beans.slow Slow" + std::to_string(i) + " 450");
  WaitUntil("a slow pass", [&] { return gateway.Scrape().Sum("jmx_scrape_duration_seconds") > 1.5; });
  jvm.Run("Heap.gc 3");
  EXPECT_EQ(jvm.Exit(), 0);
  EXPECT_EQ(gateway.Scrape().Sum("jvm_gc_compactions_total"), 3);
}

TEST(Push, GoesOnWhileTheJvmIsFrozen) {
  const Pushgateway gateway;
  const Freezer freezer;
  Jvm jvm(DefaultRuntime(), {.config = PushTo(gateway.address(), "interval: 200ms") + "native_histograms: true",
                             .environment = {freezer.environment()}});
  freezer.Freeze(jvm);
  WaitUntil("the stall to arrive", [&] { return gateway.Scrape().Sum("jvm_stalled_seconds") > 0; });
  freezer.Thaw(jvm);
  EXPECT_EQ(jvm.Scrape().Sum(kFailures), 0);
}

TEST(Push, SpeaksMutualTlsWithAPasswordAndChecksTheReceiver) {
  const Certificates files;
  for (const char* name : {"server", "client"}) files.Issue(name);
  files.Issue("stranger", "");
  const Pushgateway gateway(
      "basic_auth_users: {prom: '" + std::string(kSecretHash) + "'}\n" + files.ServerConfig(files.CheckingClients()),
      {"--cacert", files / "ca.crt", "--cert", files / "client.crt", "--key", files / "client.key", "--user",
       "prom:secret"});
  const auto options = [&](const std::string& authority, const std::string& ca) {
    return JvmOptions{.config = "push: {url: 'https://" + authority + "', tls_config: {ca_file: " + files / ca +
                                ", cert_file: " + files / "client.crt" + ", key_file: " + files / "client.key" + "}}",
                      .environment = {"PASSWORD=s%65cret"}};
  };
  const std::string port = gateway.address().substr(gateway.address().find(':'));
  Jvm wrong_password(DefaultRuntime(), options("prom:hunter2@127.0.0.1" + port, "ca.crt"));
  Jvm wrong_authority(DefaultRuntime(), options("prom:secret@127.0.0.1" + port, "stranger.crt"));
  Jvm wrong_name(DefaultRuntime(), options("prom:secret@localhost" + port, "ca.crt"));
  AwaitFailure(wrong_password, "refused");
  for (Jvm* jvm : {&wrong_authority, &wrong_name}) {
    WaitUntil("the complaint", [jvm] { return !jvm->process().Stderr().empty(); });
    EXPECT_THAT(jvm->process().Stderr(), HasSubstr("certificate verify failed"));
  }
  EXPECT_FALSE(gateway.Scrape().Has("jvm_application_info"));
  EXPECT_EQ(wrong_password.Exit(), 0);
  EXPECT_EQ(wrong_password.process().Stderr(),
            "jvm_exporter: cannot push to https://" + gateway.address() + ": it answers with status 401\n");

  const Jvm right(DefaultRuntime(), options("prom:${PASSWORD}@127.0.0.1" + port, "ca.crt"));
  WaitUntil("the push", [&] { return gateway.Scrape().Has("jvm_application_info"); });
}

TEST(Push, RetriesWhatItsProtocolSaysAndHonoursRetryAfter) {
  const Receiver receiver({"503 Busy", "429 Slow\r\nRetry-After: 2", "200 OK"}), refusing({"500 Oops"});
  Jvm jvm(DefaultRuntime(),
          {.config = PushTo(receiver.address(), "protocol: otlp, interval: 1h, headers: {X-Key: '${KEY}'}"),
           .environment = {"KEY=a: b"}});
  Jvm refused(DefaultRuntime(), {.config = PushTo(refusing.address(), "protocol: otlp, interval: 1h")});
  AwaitFailure(refused, "refused");
  const auto requests = receiver.Await(3);
  EXPECT_THAT(requests[0].head, testing::AllOf(StartsWith("POST /v1/metrics "), HasSubstr("\r\nX-Key: a: b\r\n")));
  EXPECT_GE(requests[2].time - requests[1].time, 2s);
  const Scrape after =
      jvm.ScrapeUntil("the count", [](const Scrape& one) { return one.Sum("jvm_exporter_pushes_total") == 1; });
  EXPECT_EQ(after.Value(kFailures, {{"reason", "refused"}}), 2);
  EXPECT_EQ(refusing.Await(1).size(), 1);
}

TEST(Push, ToAReceiverThatIsDownOrSilentIsCountedAndDoesNotKeepTheJvmAlive) {
  const ReservedPort down;
  const Receiver silent({""});
  Jvm alone(DefaultRuntime(), {.config = PushTo(down.address())});
  Jvm impatient(DefaultRuntime(), {.config = PushTo(silent.address(), "timeout: 100ms")});
  AwaitFailure(alone, "unreachable");
  AwaitFailure(impatient, "timeout");
  EXPECT_EQ(alone.Exit(), 0);
  EXPECT_EQ(alone.process().Stderr(),
            "jvm_exporter: cannot push to http://" + down.address() + ": Connection refused\n");

  const Receiver stuck({""});
  Jvm patient(DefaultRuntime(), {.config = PushTo(stuck.address(), "timeout: 24h")});
  std::ignore = stuck.Await(1);
  patient.process().Signal(SIGTERM);
  EXPECT_EQ(patient.process().Wait(), 128 + SIGTERM);
}

TEST(Push, StartsAndMovesWithAnEditOfTheFile) {
  const Receiver first, second;
  Jvm jvm(DefaultRuntime(), {.config = "legacy_names: false"});
  EXPECT_FALSE(jvm.Scrape().Has(kFailures));
  jvm.files().Write("config.yaml", PushTo(first.address() + "/prefix/", "interval: 1h, instance: one"));
  EXPECT_THAT(first.Await(1)[0].head, StartsWith("PUT /prefix/metrics/job/Workload/instance/one "));
  jvm.files().Write("config.yaml", PushTo(second.address(), "interval: 1h"));
  EXPECT_TRUE(Scrape(second.Await(1)[0].body).Has("jvm_memory_used_bytes"));
}

class Otlp : public testing::Test {
 protected:
  void SetUp() override {
    if (python_ == nullptr) GTEST_SKIP() << "JVM_EXPORTER_OTLP_PYTHON names no Python that has opentelemetry-proto";
  }

  /// The one ResourceMetrics of the next push that is wholly after this call, with its metrics by name.
  json Next() {
    const std::string body = receiver_.Await(receiver_.Await(0).size() + 2).back().body;
    const TempDir files;
    const Finished decoded = RunCommand({python_, "-c", R"(
import sys
from google.protobuf.json_format import MessageToJson
from opentelemetry.proto.collector.metrics.v1.metrics_service_pb2 import ExportMetricsServiceRequest
request = ExportMetricsServiceRequest.FromString(open(sys.argv[1], 'rb').read())
size = request.ByteSize()
request.DiscardUnknownFields()
assert size == request.ByteSize()
print(MessageToJson(request)))",
                                         files.Write("body", body)});
    if (decoded.status != 0) throw std::runtime_error(decoded.err);
    json all = json::parse(decoded.out).at("resourceMetrics").at(0);
    for (const json& metric : json(all.at("scopeMetrics").at(0).at("metrics")))
      all[metric.at("name").get<std::string>()] = metric;
    return all;
  }

  static Labels Attributes(const json& owner) {
    Labels labels;
    for (const json& one : owner.value("attributes", json::array()))
      labels[one.at("key")] = one.at("value").at("stringValue");
    return labels;
  }

  static double Whole(const json& number) { return std::stod(number.get<std::string>()); }

  const char* python_ = std::getenv("JVM_EXPORTER_OTLP_PYTHON");
  Receiver receiver_;
};

TEST_F(Otlp, HasWhatAScrapeHasUnderJmxExportersKeys) {
  Jvm jvm(
      DefaultRuntime(Gc::kSerial),
      {.config =
           "labels: {zone: eu}\nincludeObjectNames: ['app:*']\nopenTelemetry: {endpoint: 'http://" +
           receiver_.address() +
           "', protocol: http/protobuf, interval: 1, serviceName: shop, serviceNamespace: retail, serviceInstanceId: i,"
           " serviceVersion: '2', resourceAttributes: {a.b: c}}"});
  jvm.Run("Beans.constant One 42");
  jvm.Run("Heap.gc 3");
  const Scrape scrape = jvm.FreshScrape("gc_collections");
  const json pushed = Next();
  EXPECT_EQ(Attributes(pushed.at("resource")), (Labels{{"service.name", "shop"},
                                                       {"service.namespace", "retail"},
                                                       {"service.instance.id", "i"},
                                                       {"service.version", "2"},
                                                       {"a.b", "c"}}));
  EXPECT_EQ(pushed.at("app_One_Value").at("gauge").at("dataPoints").at(0).at("asDouble"), 42);
  const json& sum = pushed.at("jvm_gc_compactions_total").at("sum");
  EXPECT_EQ(sum.at("isMonotonic"), true);
  EXPECT_EQ(sum.at("aggregationTemporality"), "AGGREGATION_TEMPORALITY_CUMULATIVE");
  const json& compactions = sum.at("dataPoints").at(0);
  EXPECT_EQ(compactions.at("asDouble"), 3);
  EXPECT_EQ(Attributes(compactions), (Labels{{"zone", "eu"}}));
  EXPECT_NEAR(Whole(compactions.at("startTimeUnixNano")) / 1e9, scrape.Value("process_start_time_seconds"), 60);
  EXPECT_GT(Whole(compactions.at("timeUnixNano")), Whole(compactions.at("startTimeUnixNano")));
  for (const json& point : pushed.at("jvm_gc_collection_seconds").at("summary").at("dataPoints"))
    EXPECT_EQ(Whole(point.value("count", json("0"))),
              scrape.Value("jvm_gc_collection_seconds_count", Attributes(point)));
  EXPECT_EQ(pushed.at("jvm_gc_pause_seconds").at("unit"), "s");
  for (const json& point : pushed.at("jvm_gc_pause_seconds").at("histogram").at("dataPoints")) {
    const std::vector<Series> buckets = scrape.Select("jvm_gc_pause_seconds_bucket", Attributes(point));
    ASSERT_EQ(point.at("bucketCounts").size(), buckets.size());
    double below = 0;
    for (std::size_t i = 0; i < buckets.size(); ++i)
      EXPECT_EQ(below += Whole(point.at("bucketCounts").at(i)), buckets[i].value);
    EXPECT_EQ(point.at("explicitBounds").at(0), std::stod(buckets[0].labels.at("le")));
    EXPECT_EQ(point.at("sum"), scrape.Value("jvm_gc_pause_seconds_sum", Attributes(point)));
  }
  EXPECT_THAT(jvm.process().Stderr(), Not(HasSubstr("jvm_exporter")));
}

TEST_F(Otlp, PutsAPauseInItsExponentialBucket) {
  Jvm jvm(DefaultRuntime(Gc::kSerial),
          {.config = PushTo(receiver_.address(), "protocol: otlp, interval: 200ms") + "native_histograms: true"});
  jvm.Run("Heap.gc 1");
  const json points = Next().at("jvm_gc_pause_seconds").at("exponentialHistogram").at("dataPoints");
  const json point =
      *std::ranges::find(points, "MarkSweepCompact", [](const json& one) { return Attributes(one).at("gc"); });
  EXPECT_EQ(point.at("positive").at("bucketCounts"), json({"1"}));
  EXPECT_EQ(point.at("positive").at("offset"),
            std::ceil(std::log2(point.at("sum").get<double>()) * (1 << point.at("scale").get<int>())) - 1);
}

}  // namespace
}  // namespace jvm_exporter::test
