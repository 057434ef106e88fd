// What rule files give on real JVMs and real servers.

#include <gmock/gmock.h>

#include <regex>

#include "tests/support/prometheus.h"
#include "tests/support/servers.h"
#include "tests/support/wait.h"

namespace jvm_exporter::test {
namespace {

using testing::HasSubstr;
using testing::IsEmpty;
using testing::Not;

/// A pause of 100 ms makes a scrape answer with the pass before, which a busy machine may cause at any time.
Scrape AwaitSeries(Jvm& jvm, const std::string& name, const Labels& labels = {}) {
  return jvm.ScrapeUntil(name, [&](const Scrape& scrape) { return scrape.Has(name, labels); });
}

std::string Shipped(const std::string& name) { return ReadFile(SOURCE_DIR "/rules/" + name + ".yaml"); }

/// The lines of the families that begin so.
std::multiset<std::string> LinesOf(const Scrape& scrape, const std::string& beginning) {
  std::multiset<std::string> lines;
  std::istringstream text(scrape.text());
  for (std::string line; std::getline(text, line);) {
    if (line.starts_with(beginning) || line.starts_with("# TYPE " + beginning)) lines.insert(line);
  }
  return lines;
}

class Rules : public testing::TestWithParam<Runtime> {};
INSTANTIATE_ON(Rules, Runtimes({Gc::kG1}));

TEST_P(Rules, OfEachKindGiveWhatTheBeansHoldByTheFastPathAndByThePublicOne) {
  const JvmOptions options{.flags = {"-Xcheck:jni"}, .config = ReadFile(SOURCE_DIR "/tests/workloads/kafka-like.yaml")};
  Jvm fast(GetParam(), options), custom(GetParam(), options);
  custom.Run("Beans.chooseBuilder");
  for (Jvm* jvm : {&fast, &custom}) jvm->Run("KafkaLike.start 20");
  ASSERT_EQ(custom.Run("Beans.hasOwnServer"), "true");
  const Scrape scrape = AwaitSeries(fast, "kafka_build");
  EXPECT_EQ(scrape.Value("kafka_build", {{"version", "3.7.0"}, {"broker", "1"}, {"commit_id", "2ae524ed"}}), 1);
  EXPECT_EQ(scrape.Value("kafka_server_app_info_present"), 1);
  EXPECT_EQ(scrape.Value("kafka_storage_total_kibibytes"), 1 << 30);
  EXPECT_EQ(scrape.Value("kafka_directory_used_bytes", {{"path", "/data/1"}}), 3 * 7919 + 4);
  EXPECT_EQ(scrape.Value("kafka_log_storage_start_time"), 1700000000.5);
  EXPECT_EQ(scrape.Value("kafka_storage_running"), 1);
  EXPECT_EQ(scrape.ValuesOf("kafka_isr_changes_rate", "_objectname").size(), 2);
  EXPECT_EQ(scrape.Select("kafka_log_log_size").size(), 20);
  EXPECT_FALSE(scrape.Has("kafka_cluster_partition_atminisr"));
  EXPECT_THAT(scrape.text(), HasSubstr("# TYPE kafka_storage_errors_total counter\n"));
  EXPECT_EQ(LinesOf(AwaitSeries(custom, "kafka_build"), "kafka_"), LinesOf(scrape, "kafka_"));

  const Labels fresh = {{"topic", "orders.region-2"}};
  for (Jvm* jvm : {&fast, &custom}) {
    jvm->Run("KafkaLike.advance 1000");
    jvm->Run("KafkaLike.replaceTopic");
  }
  const Scrape later = AwaitSeries(fast, "kafka_log_log_size", fresh);
  EXPECT_EQ(later.Value("kafka_storage_errors_total", {{"kind", "io"}}), 10);
  EXPECT_FALSE(later.Has("kafka_log_log_size", {{"topic", "orders.region-0"}}));
  EXPECT_EQ(LinesOf(AwaitSeries(custom, "kafka_log_log_size", fresh), "kafka_"), LinesOf(later, "kafka_"));
  for (Jvm* jvm : {&fast, &custom}) {
    // JDK 8's own native method fails the check, whoever makes the platform server.
    const std::regex of_the_jdk("WARNING.*\n\tat sun.management.DiagnosticCommandImpl");
    EXPECT_THAT(std::regex_replace(jvm->process().Stdout(), of_the_jdk, ""), Not(HasSubstr("WARNING")));
    EXPECT_THAT(jvm->process().Stderr(), IsEmpty());
  }
}

TEST_P(Rules, ReadTheJdksBeansWithoutMakingAServerAndTheSameOnceThereIsOne) {
  Jvm jvm(GetParam(), {.config = "# nothing\n", .through_jar = true});
  const auto identities = [](const Scrape& scrape) {
    std::set<std::pair<std::string, Labels>> all;
    for (const Series& one : scrape.all()) {
      const bool comes_with_a_collection = one.name.find("LastGcInfo") != std::string::npos;
      if (one.name.starts_with("java_") && !comes_with_a_collection) all.emplace(one.name, one.labels);
    }
    return all;
  };
  const Scrape before = AwaitSeries(jvm, "java_lang_Memory_HeapMemoryUsage_max");
  EXPECT_EQ(before.Value("java_lang_Memory_HeapMemoryUsage_max"), 256 * kMiB);
  EXPECT_EQ(jvm.Run("Bystander.mbeanServers"), "0");
  EXPECT_THAT(jvm.Run("Bystander.chooseLogManager"), HasSubstr("OwnLogManager"));
  jvm.Run("Beans.constant One 42");
  const Scrape after = AwaitSeries(jvm, "app_One_Value");
  EXPECT_EQ(after.Value("app_One_Value"), 42);
  EXPECT_EQ(identities(after), identities(before));
  EXPECT_EQ(jvm.Exit(), 0);
  EXPECT_THAT(jvm.process().Stderr(), IsEmpty());
}

TEST(RuleFiles, SeeEachKindOfValueAsJavaPrintsIt) {
  Jvm jvm(DefaultRuntime(), {.config = R"(rules:
  - {pattern: 'Odd><>(\w+): (.*)', name: shown, labels: {attribute: $1, text: $2}, value: 1})"});
  jvm.Run("Beans.odd");
  const Scrape scrape = AwaitSeries(jvm, "shown");
  Labels texts;
  for (const Series& one : scrape.Select("shown")) texts[one.labels.at("attribute")] = one.labels.at("text");
  EXPECT_EQ(texts, (Labels{{"big", "1.5E10"},
                           {"small", "1.0E-4"},
                           {"single", "0.1"},
                           {"largest", "9223372036854775807"},
                           {"decimal", "1E+3"},
                           {"atomic", "-4"},
                           {"yes", "true"},
                           {"date", "1.7000000005E9"},
                           {"present", "3"},
                           {"state", "NEW"},
                           {"text", "\"q\"\\ \uFFFD \U0001F600 \uFFFD"}}));
}

TEST(RuleFiles, AreNotAppliedWithoutAKeyOfThePeers) {
  for (const JvmOptions& options : {JvmOptions{.config = "# nothing\n"}, JvmOptions{.through_jar = true},
                                    JvmOptions{.config = "legacy_names: true", .through_jar = true}}) {
    Jvm jvm(DefaultRuntime(), options);
    jvm.Run("Beans.counting One");
    EXPECT_THAT(jvm.Scrape().text(), Not(HasSubstr("jmx_")));
    EXPECT_EQ(jvm.Run("Beans.calls"), "0");
  }
}

TEST(RuleFiles, FollowEditsOfTheFileAndCountThem) {
  Jvm jvm(DefaultRuntime(), {.config = "legacy_names: false"});
  jvm.Run("Beans.constant One 42");
  jvm.files().Write("config.yaml",
                    "rules: [{pattern: 'One><>Value', name: first_total, type: GAUGE}]\nlegacy_names: true");
  EXPECT_EQ(AwaitSeries(jvm, "first_total").Value("first"), 42);
  jvm.files().Write("config.yaml", "rules: [{pattern: '(', name: broken}]");
  const Scrape kept =
      jvm.ScrapeUntil("the refusal", [](const Scrape& one) { return one.Sum("jmx_config_reload_failure_total") > 0; });
  EXPECT_EQ(kept.Value("first"), 42);
  EXPECT_EQ(kept.Value("jmx_config_reload_success_total"), 1);
  jvm.files().Write("config.yaml", "excludeJvmMetrics: true");
  const Scrape bare = AwaitSeries(jvm, "app_One_Value");
  for (const char* name : {"first", "jvm_memory_used_bytes", "process_open_fds", "java_lang_Runtime_Uptime"}) {
    EXPECT_FALSE(bare.Has(name)) << name;
  }
  EXPECT_THAT(Get(jvm.port().number(), "/metrics?name[]=jvm_memory_used_bytes").body,
              HasSubstr("jvm_memory_used_bytes{"));
  jvm.files().Write("config.yaml", "legacy_names: false");
  jvm.ScrapeUntil("no MBeans",
                  [](const Scrape& one) { return !one.Has("app_One_Value") && !one.Has("jmx_scrape_error"); });
}

TEST(RuleFiles, AreExplainedOnlyIfThatIsSwitchedOn) {
  const std::string rules = "rules: [{pattern: Nowhere}, {pattern: 'One><>Value', name: one, type: COUNTER}]\n";
  Jvm jvm(DefaultRuntime(), {.config = rules});
  jvm.Run("Beans.constant One 42");
  const Strings command = {CliPath(), "explain", std::to_string(jvm.process().pid()), "app<type=One>"};
  EXPECT_THAT(RunCommand(command).err, HasSubstr("explain_rules: true"));
  jvm.files().Write("config.yaml", rules + "explain_rules: true");
  Finished explained;
  WaitUntil("the route", [&] { return (explained = RunCommand(command)).status == 0; });
  EXPECT_EQ(explained.out, R"(app<type=One><>Steady: 1
  series: none: no rule matches
app<type=One><>Value: 42
  rule:   rules[1]
  series: counter one_total 42.0

Rules that take nothing:
  rules[0]: Nowhere
)");
  EXPECT_EQ(jvm.Scrape().Value("one_total"), 42);
}

struct Server {
  const char* application;
  const char* rules;
  /// It counts the work that the test does.
  const char* family;
  Labels labels;
  double more = 0;
};

class ShippedRules : public testing::TestWithParam<Server> {};
INSTANTIATE_TEST_SUITE_P(
    For, ShippedRules,
    testing::Values(Server{"tomcat", "tomcat", "tomcat_sessions_opened_total", {{"context", "/shop0"}}},
                    // It has /, /zookeeper and two below that from the start, and a second name for the root.
                    Server{"zookeeper", "zookeeper", "zookeeper_node_count", {}, 5},
                    Server{"activemq", "activemq", "activemq_destination_queue_size", {{"destination", "orders"}}},
                    Server{"kafka-like", "kafka", "count(kafka_log_log_size)", {}}),
    [](const auto& info) { return std::string(info.param.rules); });

TEST_P(ShippedRules, ReachARealPrometheusThroughTheJar) {
  constexpr int kWork = 12;
  const Server& server = GetParam();
  Jvm jvm(DefaultRuntime(), WithServers(Shipped(server.rules)));
  StartApplication(jvm, server.application, kWork);
  const Prometheus prometheus({.targets = {jvm.port().address()}, .interval = "3s"});
  std::string query = server.family;
  for (const auto& [name, value] : server.labels) query.append("{").append(name).append("='").append(value) += "'}";
  EXPECT_EQ(prometheus.QueryUntil(query).at(0).value, kWork + server.more);
  EXPECT_EQ(jvm.Scrape().Value("jmx_scrape_error"), 0);
  EXPECT_THAT(jvm.Scrape().text(), Not(HasSubstr("_objectname")));
  EXPECT_THAT(jvm.process().Stderr(), Not(HasSubstr("jvm_exporter")));
}

}  // namespace
}  // namespace jvm_exporter::test
