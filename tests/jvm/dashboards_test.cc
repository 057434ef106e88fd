// Runs the queries of the committed dashboards as Grafana would, against a Prometheus that scrapes real JVMs.

#include <gmock/gmock.h>

#include <ctime>
#include <nlohmann/json.hpp>

#include "metrics/catalog/process.h"
#include "tests/support/edited_copy.h"
#include "tests/support/host_exporter.h"
#include "tests/support/jvm.h"
#include "tests/support/prometheus.h"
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

/// Runs each variable's query. A variable that takes many values gets all; any other, the one in `chosen`.
Replacements ResolveVariables(const Prometheus& prometheus, const json& dashboard, const Labels& chosen) {
  Replacements values = {{"$__rate_interval", "1m"}, {"$__range", "3600s"}};
  for (const json& variable : dashboard.at("templating").at("list")) {
    if (variable.at("type") != "query") continue;
    const std::string name = variable.at("name");
    const std::string query = Replaced(variable.at("query"), values);
    const std::string selector = Replaced(query, {{"label_values(", ""}, {", " + name + ")", ""}});
    const Strings options = json::parse(prometheus.Api("label/" + name + "/values", {{"match[]", selector}}));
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
  Jvm jvm(DefaultRuntime(), {.config = kThresholds});
  jvm.Run("Heap.serve 200 16 0");
  jvm.Run("Heap.spike 80 1");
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
    jvm->Run("Heap.retain 80");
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

}  // namespace
}  // namespace jvm_exporter::test
