// Runs the queries of the committed dashboards as Grafana would, against a Prometheus that scrapes real JVMs.

#include <gmock/gmock.h>

#include <csignal>
#include <ctime>
#include <nlohmann/json.hpp>

#include "metrics/catalog/process.h"
#include "tests/support/edited_copy.h"
#include "tests/support/host_exporter.h"
#include "tests/support/jvm.h"
#include "tests/support/prometheus.h"
#include "tests/support/verbose_gc_text.h"
#include "tests/support/wait.h"

namespace jvm_exporter::test {
namespace {

using nlohmann::json;

constexpr char kRules[] = SOURCE_DIR "/deploy/prometheus/alerts.yaml";
constexpr char kThresholds[] = R"(
thresholds:
  - {name: old_spike, pool: old, above: 50%}
  - {name: heap, pool: heap, above: 99%}
  - {name: code, pool: code_cache, above: 90%}
  - {name: direct, pool: direct, above: 90%}
  - {name: container, pool: container, above: 1024g}
collectors: {native_memory: true, thread_groups: true, deadlocks: {period: 1s}}
)";
constexpr char kHostThresholds[] = R"(
thresholds:
  - {name: kept, pool: old, above: 80%}
  - {name: heap, pool: heap, above: 1g}
  - {name: container, pool: container, above: 1024g}
)";

struct DashboardQuery {
  /// As in "Heap: used".
  std::string name;
  std::string expression;
  bool instant = false;
};

json Dashboard(const std::string& name) { return json::parse(EditedCopy("dashboards/json/" + name + ".json", {})); }

std::vector<DashboardQuery> QueriesOf(const json& dashboard) {
  std::vector<DashboardQuery> queries;
  for (const json& annotation : dashboard.at("annotations").at("list")) {
    queries.push_back({annotation.at("name"), annotation.at("expr")});
  }
  for (const json& panel : dashboard.at("panels")) {
    if (panel.at("type") == "row") continue;
    for (const json& target : panel.at("targets")) {
      const std::string part = target.value("legendFormat", target.at("refId").get<std::string>());
      queries.push_back({panel.at("title").get<std::string>() + ": " + part, target.at("expr"), target.at("instant")});
    }
  }
  return queries;
}

Strings OptionsOf(const Prometheus& prometheus, const std::string& name, const std::string& query) {
  if (query.starts_with("label_values(")) {
    const std::string selector = Replaced(query, {{"label_values(", ""}, {", " + name + ")", ""}});
    return json::parse(prometheus.Api("label/" + name + "/values", {{"match[]", selector}}));
  }
  Strings options;
  for (const Series& one : prometheus.Query(Replaced(query, {{"query_result", ""}})))
    options.push_back(one.labels.at(name));
  return options;
}

/// Runs each variable's query. A variable that takes many values gets all; any other, the one in `chosen`.
Replacements ResolveVariables(const Prometheus& prometheus, const json& dashboard, const Labels& chosen) {
  Replacements values = {{"$__rate_interval", "1m"}, {"$__range", "3600s"}};
  for (const json& variable : dashboard.at("templating").at("list")) {
    if (variable.at("type") != "query") continue;
    const std::string name = variable.at("name");
    const std::string query = Replaced(variable.at("query"), values);
    const Strings options = OptionsOf(prometheus, name, query);
    std::string& value = values["$" + name];
    if (variable.at("multi")) {
      EXPECT_FALSE(options.empty()) << query;
      for (const std::string& option : options) value += (value.empty() ? "" : "|") + option;
    } else if (chosen.contains(name)) {
      value = chosen.at(name);
      EXPECT_THAT(options, testing::Contains(value)) << query;
    } else {
      EXPECT_THAT(options, testing::IsEmpty()) << query;
    }
  }
  return values;
}

json Run(const Prometheus& prometheus, const DashboardQuery& query, const Replacements& variables) {
  Labels parameters = {{"query", Replaced(query.expression, variables)}};
  const std::time_t end = std::time(nullptr) + 1;
  parameters.insert({{"start", std::to_string(end - 60)}, {"end", std::to_string(end)}, {"step", "5"}});
  return json::parse(prometheus.Api(query.instant ? "query" : "query_range", parameters)).at("result");
}

/// Waits until each query but those of `exempt` has given a series with the labels of `jvm`, or one of the whole fleet.
void ExpectData(const Prometheus& prometheus, const std::string& name, const Labels& jvm,
                const std::set<std::string>& exempt = {}) {
  const json dashboard = Dashboard(name);
  const Replacements variables = ResolveVariables(prometheus, dashboard, jvm);
  const auto is_of_jvm = [&](const json& series) {
    const Labels labels = series.at("metric");
    if (labels.contains("instance")) return std::ranges::includes(labels, jvm);
    if (name != "fleet" || labels.empty()) return true;
    const std::string& row = labels.at("row");
    return row.find(jvm.at("instance")) != std::string::npos &&
           (!jvm.contains("pid") || row.ends_with("/" + jvm.at("pid") + "/"));
  };
  std::vector<DashboardQuery> empty = QueriesOf(dashboard);
  ASSERT_GT(empty.size(), dashboard.at("panels").size());
  EXPECT_NO_THROW(WaitUntil("data for every query", [&] {
    std::erase_if(empty, [&](const DashboardQuery& query) {
      return std::ranges::any_of(Run(prometheus, query, variables), is_of_jvm) || exempt.contains(query.name);
    });
    return empty.empty();
  }));
  for (const DashboardQuery& query : empty)
    ADD_FAILURE() << name << ", " << query.name << " is empty: " << query.expression;
}

/// Not every machine runs its tests under a memory limit and a CPU quota: rules supply the families that it lacks.
std::string ContainerStandIns(const Scrape& scrape) {
  json rules = json::array();
  for (const Family* family : family::kProcessFamilies) {
    const std::string name(family->name);
    if (!name.starts_with("jvm_container_") || scrape.Has(name)) continue;
    rules.push_back({{"record", name}, {"expr", "process_max_fds * 0 + 2^40"}});
  }
  return json{{"groups", {{{"name", "stand-ins"}, {"rules", rules}}}}}.dump();
}

TEST(Dashboards, EveryQueryHasDataForAJvmUnderTheAgent) {
  Jvm jvm(DefaultRuntime(), {.flags = {"-XX:NativeMemoryTracking=summary"}, .config = kThresholds});
  jvm.Run("Locks.deadlockMonitors");
  jvm.Run("Causes.pollers 500");
  EXPECT_THROW(jvm.Run("Shapes.big 1000"), std::runtime_error);
  jvm.process().Signal(SIGSTOP);
  std::this_thread::sleep_for(std::chrono::milliseconds(1500));
  jvm.process().Signal(SIGCONT);
  jvm.Run("Heap.serve 200 16 0");
  jvm.Run("Heap.spike 140 1");
  const TempDir files;
  const Prometheus prometheus(
      {.targets = {jvm.port().address()},
       .rule_files = {kRules, files.Write("container.yaml", ContainerStandIns(jvm.FreshScrape()))}});
  prometheus.QueryUntil("jvm_memory_pool_committed_bytes");

  const Labels labels = {{"job", "jvm"}, {"instance", jvm.port().address()}};
  ExpectData(prometheus, "jvm", labels, {"$pool: used at the last pause"});
  ExpectData(prometheus, "fleet", labels);
}

/// The queries whose metrics host mode does not have.
const std::set<std::string> kNeedTheAgent = {"State: A",
                                             "Stalls",
                                             "OutOfMemoryErrors",
                                             "Deadlocks",
                                             "Growth and CPU",
                                             "Native memory: {{pool}}",
                                             "CPU by thread group: {{group}}",
                                             "Stalls and longest pauses: longest stall",
                                             "Longest pause: A",
                                             "Out of memory: A",
                                             "GC pauses: {{le}}",
                                             "Stalls and longest pauses: stalled",
                                             "Stalls and longest pauses: {{gc}}",
                                             "Time stopped: descheduled",
                                             "Pause time by cause: {{gc}}: {{cause}}",
                                             "Allocation: allocated",
                                             "Allocation: promoted",
                                             "Buffers: {{pool}}",
                                             "Buffers: threshold {{threshold}}",
                                             "Threads: deadlocked",
                                             "Thread states: {{state}}",
                                             "Compilations: {{kind}}",
                                             "Compilations: bailouts",
                                             "Code cache: used",
                                             "Code cache: threshold {{threshold}}",
                                             "CPU: {{role}} threads",
                                             "Stalled now: A",
                                             "JVMs: B",
                                             "JVMs: F",
                                             "JVMs: H",
                                             "Longest pause: {{instance}} {{app}} {{pid}}{{file}}"};

TEST(Dashboards, AndAlertsTellJvmsApartInHostMode) {
  Jvm full(DefaultRuntime(Gc::kSerial), {.flags = {"-Xmx128m"}, .agent = false});
  Jvm roomy(DefaultRuntime(Gc::kSerial), {.flags = {"-Xmx512m"}, .agent = false});
  const std::string full_pid = std::to_string(full.process().pid());
  const HostExporter host({full.process().pid(), roomy.process().pid()}, kHostThresholds);
  const Scrape first = host.ScrapeUntil("both JVMs", [](const Scrape& scrape) {
    return scrape.Select("jvm_memory_threshold_exceeded", {{"threshold", "kept"}}).size() == 2 &&
           scrape.Select("jvm_exporter_collector_success", {{"collector", "container"}}).size() == 2;
  });
  for (Jvm* jvm : {&full, &roomy}) {
    jvm->Run("Heap.retain 85");
    jvm->Run("Heap.gc 1");
  }
  const TempDir files;
  const Prometheus prometheus({.targets = {host.port().address()},
                               .rule_files = {kRules, files.Write("container.yaml", ContainerStandIns(first))}});

  prometheus.QueryUntil("count(pool:jvm_gc_live_data:ratio) == 2 and count(jvm:jvm_gc_pause_seconds:rate5m) == 2");
  for (const std::string alert : {"JvmMemoryThresholdCrossed", "JvmHeapFullAfterGc"}) {
    const std::vector<Series> alerts = prometheus.QueryUntil("ALERTS{alertname='" + alert + "'}");
    ASSERT_EQ(alerts.size(), 1) << alert;
    EXPECT_EQ(alerts[0].labels.at("pid"), full_pid);
  }
  WaitUntil("a summary that names the JVM", [&] {
    return prometheus.Api("alerts").find("(Workload, pid " + full_pid + "): Tenured Gen crossed") != std::string::npos;
  });
  EXPECT_THAT(prometheus.Api("rules"), testing::Not(testing::HasSubstr(R"("health":"err")")));

  const Labels labels = {{"job", "jvm"}, {"instance", host.port().address()}, {"pid", full_pid}};
  ExpectData(prometheus, "jvm", labels, kNeedTheAgent);
  ExpectData(prometheus, "fleet", labels, kNeedTheAgent);
}

DashboardQuery Named(const json& dashboard, const std::string& name) {
  for (const DashboardQuery& query : QueriesOf(dashboard)) {
    if (query.name == name) return query;
  }
  throw std::runtime_error("there is no query " + name);
}

TEST(Dashboards, CanPickAJvmThatIsKnownOnlyByItsLog) {
  Jvm other(DefaultRuntime(), {.agent = false});
  const std::string log = std::string(kRecordedLogs) + "omr-gencon.xml";
  const HostExporter host({other.process().pid()}, "", "verbose_gc_logs: ['" + log + "']");
  const Prometheus prometheus({.targets = {host.port().address()}});
  prometheus.QueryUntil("count(jvm_memory_used_bytes) == 2");

  const json dashboard = Dashboard("jvm");
  const Replacements variables =
      ResolveVariables(prometheus, dashboard,
                       {{"job", "jvm"}, {"instance", host.port().address()}, {"pid", "(OpenJ9 log)?"}, {"file", log}});
  const std::vector<Series> heap = prometheus.Query(Replaced(Named(dashboard, "Heap: used").expression, variables));
  ASSERT_EQ(heap.size(), 1);
  EXPECT_EQ(heap[0].labels.at("file"), log);
}

std::map<Labels, double> ByLabels(const std::vector<Series>& result) {
  std::map<Labels, double> values;
  for (const Series& series : result) values[series.labels] = series.value;
  return values;
}

TEST(Dashboards, AndAlertsAgreeOnVictoriaMetricsAndForgetAJvmThatHasDied) {
  Jvm lives(DefaultRuntime(), {.config = kThresholds});
  Jvm dies(DefaultRuntime(), {.config = kThresholds});
  for (Jvm* jvm : {&lives, &dies}) jvm->Run("Heap.spike 140 3");
  const VictoriaMetrics victoria;
  const Prometheus prometheus({.targets = {lives.port().address(), dies.port().address()},
                               .rule_files = {kRules},
                               .remote_write = victoria.address()});
  prometheus.QueryUntil("count(count_over_time(jvm_threads_current[1h]) > 2) == 2");
  lives.Run("Heap.spike 140 2");
  dies.Exit();
  prometheus.QueryUntil("count_over_time((up == 0)[1m:1s]) > 5");
  const std::string time = std::to_string(std::time(nullptr));
  victoria.QueryUntil("count(tlast_over_time(up[1m]) > " + time + " + 2) == 2");

  const json fleet = Dashboard("fleet");
  std::vector<DashboardQuery> queries;
  for (const auto& [dashboard, chosen] :
       {std::pair{fleet, Labels{}}, {Dashboard("jvm"), {{"job", "jvm"}, {"instance", lives.port().address()}}}}) {
    const Replacements variables = ResolveVariables(prometheus, dashboard, chosen);
    for (const DashboardQuery& query : QueriesOf(dashboard))
      queries.push_back({query.name, Replaced(query.expression, variables)});
  }
  const json rules = json::parse(prometheus.Api("rules"));
  for (const json& rule : rules.at("groups").at(0).at("rules")) queries.push_back({rule.at("name"), rule.at("query")});

  std::map<std::string, std::map<Labels, double>> results;
  for (const DashboardQuery& query : queries) {
    const auto ours = results[query.name] = ByLabels(prometheus.Query(query.expression, time));
    const auto theirs = ByLabels(victoria.Query(query.expression, time));
    // The two work out a rate differently, and so may disagree on whether one is above a limit.
    if (query.expression.find("rate(") != std::string::npos) continue;
    EXPECT_EQ(theirs.size(), ours.size()) << query.name << ": " << query.expression;
    if (query.expression.find("clamp_min") == std::string::npos) continue;
    EXPECT_EQ(theirs, ours) << query.name;
  }
  const auto& crossings = results.at("JVMs: G");
  EXPECT_THAT(crossings, testing::ElementsAre(testing::Pair(
                             testing::Contains(testing::Pair("row", testing::HasSubstr(lives.port().address()))), 5)));
  EXPECT_FALSE(results.at("JvmMemoryThresholdCrossed").empty());
}

}  // namespace
}  // namespace jvm_exporter::test
