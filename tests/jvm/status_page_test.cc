// The status page in real browsers, on real JVMs in real trouble.

#include <gmock/gmock.h>

#include <csignal>

#include "tests/support/browser.h"
#include "tests/support/credentials.h"
#include "tests/support/freezer.h"
#include "tests/support/host_exporter.h"
#include "tests/support/incidents.h"
#include "tests/support/wait.h"

namespace jvm_exporter::test {
namespace {

using testing::ContainsRegex;
using testing::HasSubstr;

constexpr const char* kSpike = "thresholds: [{name: spike, pool: old, above: 25%}]\n";

std::string AddressOf(const ReservedPort& port) { return "http://" + port.address() + "/"; }

void ExpectBadge(const Browser& page, const std::string& words, const std::string& tone) {
  page.Await("#state." + tone, words);
}

void ExpectNothingCutOff(const Browser& page) {
  EXPECT_EQ(page.Run(R"(
    const width = document.documentElement.clientWidth;
    return [...document.querySelectorAll('body *')].filter((one) => {
      const box = one.getBoundingClientRect(), room = one.closest('section')?.getBoundingClientRect().right ?? width;
      return box.width > 0 && (box.left < 0 || box.right > Math.min(width, room) + 0.5);
    }).map((one) => one.outerHTML.slice(0, 80)).join('\n'))"),
            "");
}

class StatusPageIn : public testing::TestWithParam<Engine> {
 protected:
  void SetUp() override {
    if (!Browser::CanDrive(GetParam())) GTEST_SKIP() << "its driver is not on PATH";
  }
};
INSTANTIATE_TEST_SUITE_P(Each, StatusPageIn, testing::Values(Engine::kChromium, Engine::kFirefox),
                         [](const auto& info) { return info.param == Engine::kChromium ? "Chromium" : "Firefox"; });

TEST_P(StatusPageIn, WorksOverTlsWithAPasswordAndSaysWhenThatIsRefused) {
  const Certificates files;
  files.Issue("server");
  const TempDir folder;
  const ReservedPort port;
  const auto write = [&](const std::string& user) {
    return folder.Write("config.yaml", "labels: {zone: <b>eu}\nbasic_auth_users: {" + user + ": '" + kSecretHash +
                                           "'}\n" + files.ServerConfig());
  };
  Jvm jvm(DefaultRuntime(), {.argument = port.address() + ":" + write("prom")});
  const Browser page("https://prom:secret@" + port.address() + "/", GetParam());
  ExpectBadge(page, "Running", "good");
  EXPECT_EQ(page.Text("h1"), "Workload");
  page.Await("#about", " · G1 · up ");
  EXPECT_THAT(page.Text("#about"),
              ContainsRegex("^pid " + std::to_string(jvm.process().pid()) + " on .* JDK [0-9].* zone=<b>eu"));
  EXPECT_THAT(page.Text(".summary"), ContainsRegex("The heap is [0-9]+% full: .* of 256 MiB"));
  EXPECT_EQ(page.Run("return document.querySelectorAll('.half svg').length"), 4);
  EXPECT_EQ(
      page.Run(
          "return performance.getEntriesByType('resource').every(({name}) => new URL(name).host === location.host)"),
      true);
  write("another");
  page.Await("#outage", "The login was refused");
  EXPECT_EQ(page.Text("#state"), "Login refused");
}

TEST_P(StatusPageIn, WarnsOfAnIncidentThatHasNoFindingOfItsOwn) {
  Jvm jvm;
  jvm.Run("Load.park 450");
  AwaitEvidence(jvm, "thread_growth");
  ExpectBadge(Browser(AddressOf(jvm.port()), GetParam()), "Threads growing", "warn");
}

TEST_P(StatusPageIn, KeepsScrollFocusSelectionAndClicksWhileItRefreshes) {
  Jvm jvm(DefaultRuntime(), {.config = kSpike});
  jvm.Run("Causes.deadlock");
  AwaitEvidence(jvm, "deadlock");
  const Browser page(AddressOf(jvm.port()), GetParam());
  ExpectBadge(page, "Deadlock", "bad");
  EXPECT_THAT(page.Await(".timeline details[open] pre", "at "), HasSubstr("Causes."));
  page.Run(
      "window.button = $('.copy'); button.focus(); scrollTo(0, 300); getSelection().selectAllChildren($('.tile b'))");
  const std::string state = "return [scrollY > 0, document.activeElement === button, String(getSelection())]";
  const nlohmann::json before = page.Run(state);
  EXPECT_THAT(before.dump(), ContainsRegex(R"(^\[true,true,"[0-9])"));
  jvm.Run("Heap.spike 80 1");
  page.Await(".timeline", "crossed the threshold spike");
  EXPECT_EQ(page.Run(state), before);

  page.Run("addEventListener('copy', () => { window.copied = String(getSelection()); })");
  page.Press("details[open] .copy");
  jvm.Run("Heap.spike 80 1");
  page.AwaitRefresh();
  page.Release();
  EXPECT_THAT(page.Run("return window.copied").dump(), HasSubstr("Causes."));
}

TEST(StatusPage, ShowsAFreezeWhileItLastsAndAfterwards) {
  const Freezer freezer;
  Jvm jvm(DefaultRuntime(), {.environment = {freezer.environment()}});
  freezer.Freeze(jvm);
  const Browser page(AddressOf(jvm.port()));
  ExpectBadge(page, "Stalled for ", "bad");
  page.Await(".timeline", "so far");
  EXPECT_THAT(page.Text("table"), HasSubstr("G1 Old Gen"));
  WaitUntil("the history to have the freeze", [&] {
    const auto moments =
        nlohmann::json::parse(Get(jvm.port().number(), "/history").body).at("jvms").at(0).at("moments");
    return std::ranges::count_if(moments, [](const auto& one) { return one.value("stalled_seconds", 0.) > 5; }) > 1;
  });
  freezer.Thaw(jvm);
  EXPECT_THAT(page.Await(".timeline", "The JVM was stopped for "),
              ContainsRegex("^[0-9]{2}:[0-9]{2}:[0-9]{2} .* for [0-9.]+ (s|min)"));
  page.Await(".findings", "The JVM was stopped for ");
  EXPECT_EQ(page.Run("return document.querySelector('svg rect.stop').getBoundingClientRect().width > 10"), true);
  EXPECT_THAT(page.Text("svg .incident"), HasSubstr("The JVM was stopped"));

  jvm.process().Signal(SIGSTOP);
  EXPECT_THAT(page.Await("#outage", "No answer"), ContainsRegex("since [0-9]{2}:[0-9]{2}:[0-9]{2}"));
  EXPECT_EQ(page.Text("#state"), "No answer");
  jvm.process().Signal(SIGCONT);
  WaitUntil("the page to recover", [&] { return page.Text("#outage").empty(); });
}

TEST(StatusPage, StillHasACrossingAfterManyCollectionsAndFitsAPhone) {
  const TempDir state;
  const JvmOptions options{.config = kSpike + std::string("includeObjectNames: ['app:*']\nstate_dir: ") +
                                     state.path().string()};
  {
    Jvm before(DefaultRuntime(), options);
    before.Run("Heap.spike 100 1");
    WaitUntil("its last words",
              [&] { return RunCommand({CliPath(), "report", state.path()}).out.find("spike") != std::string::npos; });
  }
  Jvm jvm(DefaultRuntime(), options);
  for (const char* command :
       {"Heap.spike 80 1", "Heap.gc 600", "Beans.slow Slow 30", "Beans.throwing Bad", "Beans.counting One"})
    jvm.Run(command);
  jvm.ScrapeUntil("the beans", [](const Scrape& scrape) { return scrape.Has("app_One_Value"); });
  const std::string calls = jvm.Run("Beans.calls");
  const Browser page(AddressOf(jvm.port()), Engine::kChromium, 375);
  EXPECT_THAT(
      page.Await(".timeline", "The run before probably was killed"),
      ContainsRegex(
          "G1 Old Gen crossed the threshold spike: 8[0-9.]+ MiB, above 64 MiB(.|\n)*killed(.|\n)*spike: 10[0-9] MiB"));
  page.Await(".findings", "crossed its threshold spike");
  EXPECT_THAT(page.Text("[data-key='MBeans and rules'] table"),
              ContainsRegex("app:type=Badthrew\nSlowest beansTimeapp:type=Slow"));
  ExpectNothingCutOff(page);
  page.AwaitRefresh();
  EXPECT_EQ(jvm.Run("Beans.calls"), calls);
}

TEST(StatusPage, IsRedForAnOutOfMemoryErrorAndForADeathSpiral) {
  Jvm jvm(DefaultRuntime(Gc::kSerial), {.flags = {"-Xmx64m"}});
  const Browser page(AddressOf(jvm.port()));
  jvm.Start("Exhaust.spiral");
  page.Await(".finding.bad", "of the time goes on GC pauses");
  jvm.process().Write("x");
  jvm.Finish();
  page.Await(".finding.bad", "OutOfMemoryError");
  page.Await(".timeline", "OutOfMemoryError (heap)");
  ExpectBadge(page, "Out of memory", "bad");
}

class HostPage : public testing::TestWithParam<Runtime> {};
INSTANTIATE_ON(HostPage, Runtimes({Gc::kZgc, Gc::kShenandoah}, {17}));

TEST_P(HostPage, ListsANearlyFullJvmFirstAndFilters) {
  Jvm calm(DefaultRuntime(), {.agent = false, .program = {"-cp", WorkloadJar(), "Tool"}});
  Jvm full(GetParam(), {.flags = {"-XX:+UnlockExperimentalVMOptions", "-XX:ShenandoahEvacReserve=1"}, .agent = false});
  full.Run("Heap.retain 228");
  full.Run("Heap.gc 2");
  const HostExporter host({calm.process().pid(), full.process().pid()});
  const Browser page(AddressOf(host.port()), Engine::kChromium, 375);
  ExpectBadge(page, "1 of 2 JVMs to check", "bad");
  const std::string collector = GetParam().gc == Gc::kZgc ? "ZGC" : "Shenandoah";
  EXPECT_THAT(page.Text("tr:nth-child(2) td"),
              ContainsRegex("^Workload .*\n.*heap .* at (89|9[0-9])%.*\n17.*\n" + collector + "\n[a-z0-9]"));
  ExpectNothingCutOff(page);
  page.Type("#filter", "g1 TOOL");
  page.AwaitRefresh();
  EXPECT_EQ(page.Text("td a"), "Tool (pid " + std::to_string(calm.process().pid()) + ")");
  EXPECT_EQ(page.Run("return document.activeElement.id"), "filter");
}

}  // namespace
}  // namespace jvm_exporter::test
