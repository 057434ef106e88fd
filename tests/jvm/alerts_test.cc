#include <gmock/gmock.h>

#include <algorithm>
#include <list>
#include <sstream>

#include "tests/drill/drill.h"
#include "tests/support/alertmanager.h"
#include "tests/support/edited_copy.h"
#include "tests/support/jvm.h"
#include "tests/support/prometheus.h"
#include "tests/support/wait.h"

namespace jvm_exporter::test {
namespace {

using testing::HasSubstr;

constexpr char kRules[] = "deploy/prometheus/alerts.yaml";
constexpr char kSpikeThreshold[] = "thresholds: [{name: old_spike, pool: old, above: 50%}]";

Strings RuleTests() {
  Strings files;
  for (const auto& file : std::filesystem::directory_iterator(SOURCE_DIR "/tests/alerts")) files.push_back(file.path());
  return files;
}

/// What follows each `marker` in `text`, up to the end of its line.
Strings After(const std::string& marker, const std::string& text) {
  Strings found;
  std::istringstream lines(text);
  for (std::string line; std::getline(lines, line);) {
    if (const std::size_t at = line.find(marker); at != std::string::npos)
      found.push_back(line.substr(at + marker.size()));
  }
  return found;
}

Replacements NoWaits() {
  return {{"group_wait: 10s", "group_wait: 0s"}, {"group_interval: 20s", "group_interval: 1s"}};
}

TEST(Alerts, PassTheirUnitTests) {
  Strings command = RuleTests();
  command.insert(command.begin(), {"promtool", "test", "rules"});
  const Finished promtool = RunCommand(command);
  EXPECT_EQ(promtool.status, 0) << promtool.out << promtool.err;
}

TEST(Alerts, EachHasARunbookSectionAndIsTestedFiringAndQuiet) {
  std::string tests;
  for (const std::string& file : RuleTests()) tests += ReadFile(file);
  const Strings alerts = After("- alert: ", EditedCopy(kRules, {}));
  EXPECT_THAT(After("### ", EditedCopy("docs/runbook.md", {})), testing::UnorderedElementsAreArray(alerts));
  ASSERT_FALSE(alerts.empty());
  EXPECT_EQ(After("runbook_url: ", EditedCopy(kRules, {})).size(), alerts.size());
  for (const std::string& alert : alerts) {
    // The replays of healthy JVMs show every alert quiet.
    if (std::ranges::any_of(Drills(), [&](const Drill& drill) { return drill.expected.alerts == alert; })) continue;
    EXPECT_FALSE(After("- alertname: " + alert, tests).empty()) << alert << " is never shown firing";
    EXPECT_FALSE(After("{alertname: " + alert + ",", tests).empty()) << alert << " is never shown quiet";
  }
}

TEST(Alerts, TheExamplePrometheusConfigurationIsValid) {
  const Finished promtool =
      RunCommand({"promtool", "check", "config", SOURCE_DIR "/deploy/prometheus/prometheus.yaml"});
  EXPECT_EQ(promtool.status, 0) << promtool.out << promtool.err;
}

TEST(Alerts, OneSpikeBeforeTheFirstScrapeReachesAWebhook) {
  Jvm jvm(DefaultRuntime(), {.config = kSpikeThreshold});
  jvm.Run("Heap.spike 160 1");

  Alertmanager alertmanager(NoWaits());
  const Prometheus prometheus({.targets = {jvm.port().address()},
                               .rule_files = {SOURCE_DIR "/" + std::string(kRules)},
                               .alertmanager = alertmanager.address()});

  std::string notification;
  WaitUntil("the notification", [&] {
    for (const std::string& posted : alertmanager.Notifications()) {
      if (posted.find("JvmMemoryThresholdCrossed") != std::string::npos) notification = posted;
    }
    return !notification.empty();
  });
  EXPECT_THAT(notification, HasSubstr(R"("status":"firing")"));
  EXPECT_THAT(notification, HasSubstr(R"("severity":"warning")"));
  EXPECT_THAT(notification, HasSubstr(R"("receiver":"working-hours")"));
  EXPECT_THAT(notification, HasSubstr(jvm.port().address() + ": G1 Old Gen crossed the threshold old_spike."));
  EXPECT_TRUE(prometheus.Query("max_over_time(jvm_memory_used_bytes{area='heap'}[1h]) > 64 * 2^20").empty())
      << "a scrape saw the spike";
}

TEST(Alerts, APageDoesNotWaitInAWarningsGroup) {
  Alertmanager alertmanager({{"group_wait: 10s", "group_wait: 0s"}, {"group_interval: 20s", "group_interval: 1h"}});
  alertmanager.Alert({"add", "JvmHeapLeak", "instance=a", "severity=warning"});
  WaitUntil("the warning", [&] { return alertmanager.Notifications().size() == 1; });
  alertmanager.Alert({"add", "JvmDeadlock", "instance=a", "severity=critical"});
  WaitUntil("the page", [&] { return alertmanager.Notifications().size() == 2; });
  EXPECT_THAT(alertmanager.Notifications()[1],
              testing::AllOf(HasSubstr(R"("receiver":"on-call")"), testing::Not(HasSubstr("JvmHeapLeak"))));
}

TEST(Alerts, ADeathSpiralHoldsBackTheLesserAlertsOfItsOwnJvmOnly) {
  const Alertmanager alertmanager;
  alertmanager.Alert({"add", "JvmGcOverhead", "instance=host", "pid=7"});
  alertmanager.Alert({"add", "JvmLongGcPause", "instance=host", "pid=8"});
  alertmanager.Alert({"add", "JvmGcDeathSpiral", "instance=host", "pid=7"});
  WaitUntil("the inhibition", [&] { return alertmanager.Alert({"query"}).find("JvmGcOverhead") == std::string::npos; });
  EXPECT_THAT(alertmanager.Alert({"query"}),
              testing::AllOf(HasSubstr("JvmGcDeathSpiral"), HasSubstr("JvmLongGcPause")));
}

/// By the JVM's own log of its safepoints, whose wording changed in JDK 13.
double SecondsStopped(const std::string& log) {
  double seconds = 0;
  for (const std::string& rest : After("threads were stopped: ", log)) seconds += std::stod(rest);
  for (const std::string& rest : After(" Total: ", log)) seconds += std::stod(rest) / 1e9;
  return seconds;
}

/// An overloaded machine stretches pauses, and these alerts are then right to fire. Each is excused if the JVM logs at
/// least this much stopped time, the least that can raise it over a window of 5 s, which rate() may stretch threefold.
const std::map<std::string, double> kSecondsThatExcuse = {{"JvmSlowSafepoints", 0.03}, {"JvmGcOverhead", 0.15},
                                                          {"JvmGcDeathSpiral", 0.75},  {"JvmLongGcPause", 2},
                                                          {"JvmStalled", 4},           {"JvmLongStall", 4}};

TEST(Alerts, AHealthyBusyJvmRaisesNoneOnAnyCollector) {
  std::list<Jvm> jvms;
  Strings targets;
  Strings names;
  for (const Gc gc : {Gc::kSerial, Gc::kParallel, Gc::kG1, Gc::kCms, Gc::kZgc, Gc::kGenerationalZgc, Gc::kShenandoah,
                      Gc::kGenerationalShenandoah}) {
    if (Runtimes({gc}).empty()) continue;
    const Runtime runtime = DefaultRuntime(gc);
    const char* log = runtime.jdk.version == 8 ? "-XX:+PrintGCApplicationStoppedTime" : "-Xlog:safepoint";
    targets.push_back(jvms.emplace_back(runtime, JvmOptions{.flags = {log}}).port().address());
    names.push_back(runtime.Name());
  }
  // Over five minutes, a few busy seconds would round to nothing. For the same reason a pending alert counts.
  const TempDir files;
  const Prometheus prometheus(
      {.targets = targets, .rule_files = {files.Write("rules.yaml", EditedCopy(kRules, {{"[5m]", "[5s]"}}))}});
  const auto wait_for_all = [&](const std::string& series) {
    prometheus.QueryUntil("count(count by (instance) (last_over_time(" + series +
                          "[1h]))) == " + std::to_string(jvms.size()));
  };

  wait_for_all("jvm:jvm_gc_pause_seconds:rate5m");
  for (Jvm& jvm : jvms) jvm.Start("Heap.serve 400 16 10");
  for (Jvm& jvm : jvms) jvm.Finish();
  for (Jvm& jvm : jvms) jvm.Run("Heap.gc 1");
  // The rules know each collector's old pool, and go on to run once more over the end of the work.
  wait_for_all("pool:jvm_gc_live_data:ratio");
  const std::string done = std::to_string(prometheus.Query("vector(time())").at(0).value);
  prometheus.QueryUntil("min(timestamp(pool:jvm_gc_live_data:ratio)) > " + done + " + 2");

  auto name = names.begin();
  for (Jvm& jvm : jvms) {
    SCOPED_TRACE(*name++);
    const std::vector<Series> alerts =
        prometheus.Query("last_over_time(ALERTS{instance='" + jvm.port().address() + "'}[1h])");
    jvm.Exit();
    const double stopped = SecondsStopped(jvm.process().Stdout());
    EXPECT_GT(stopped, 0);
    for (const Series& alert : alerts) {
      const std::string& alert_name = alert.labels.at("alertname");
      const auto excuse = kSecondsThatExcuse.find(alert_name);
      const bool one_late_scrape = alert_name == "JvmExporterDown" && alert.labels.at("alertstate") == "pending";
      // Under a CPU quota, these JVMs together may well use it up.
      const bool is_busy = alert_name == "JvmCpuThrottled" && alert.labels.at("alertstate") == "pending";
      EXPECT_TRUE(one_late_scrape || is_busy || (excuse != kSecondsThatExcuse.end() && stopped >= excuse->second))
          << testing::PrintToString(alert.labels) << " after " << stopped << " s in safepoints";
    }
  }
  EXPECT_THAT(prometheus.Api("rules"), testing::Not(HasSubstr(R"("health":"err")")));
}

}  // namespace
}  // namespace jvm_exporter::test
