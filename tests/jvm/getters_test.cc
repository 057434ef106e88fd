// The exporter's promises, against MBeans that hang, throw, come and go.

#include <gmock/gmock.h>

#include "tests/support/freezer.h"
#include "tests/support/process_use.h"
#include "tests/support/servers.h"
#include "tests/support/wait.h"

namespace jvm_exporter::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;

constexpr const char* kTheApplications = "includeObjectNames: ['app:*']";
constexpr const char* kFailure = "jvm_exporter_mbean_failure_info";

Scrape Await(Jvm& jvm, const std::string& name, bool is_there = true) {
  return jvm.ScrapeUntil(name, [&](const Scrape& scrape) { return scrape.Has(name) == is_there; });
}

std::ptrdiff_t LinesOnStderr(Jvm& jvm) { return std::ranges::count(jvm.process().Stderr(), '\n'); }

TEST(Getters, RunOnceForEachScrapeAndForNothingElse) {
  Jvm jvm(DefaultRuntime(), {.config = kTheApplications});
  jvm.Run("Beans.counting One");
  const double first = Await(jvm, "app_One_Value").Value("app_One_Value");
  EXPECT_EQ(jvm.Scrape().Value("app_One_Value"), first + 1);
  const auto samples = [&] {
    return Scrape(Get(jvm.port().number(), "/metrics?name[]=process_cpu_seconds_total").body);
  };
  const double cpu = samples().Value("process_cpu_seconds_total");
  WaitUntil("time to pass", [&] { return samples().Value("process_cpu_seconds_total") > cpu; });
  EXPECT_EQ(Scrape(Get(jvm.port().number(), "/metrics?name[]=app_One_Value").body).all().size(), 1);
  EXPECT_EQ(std::stod(jvm.Run("Beans.calls")), first + 2);
}

TEST(Getters, ThatNoRuleWantsAreNotCalledAgain) {
  Jvm jvm(DefaultRuntime(), {.config = "rules: [{pattern: 'app<type=One><>Steady'}]"});
  jvm.Run("Beans.counting One");
  Await(jvm, "app_One_Steady");
  for (int i = 0; i < 3; ++i) EXPECT_EQ(jvm.Scrape().Value("app_One_Steady"), 1);
  EXPECT_EQ(jvm.Run("Beans.calls"), "1");
}

TEST(Getters, WaitForStartDelaySeconds) {
  Jvm jvm(DefaultRuntime(), {.config = "startDelaySeconds: 3600"});
  jvm.Run("Beans.counting One");
  EXPECT_TRUE(jvm.Scrape().Has("jvm_memory_used_bytes"));
  EXPECT_EQ(jvm.Run("Beans.calls"), "0");
}

class BadGetters : public testing::TestWithParam<Runtime> {};
INSTANTIATE_ON(BadGetters, Runtimes({Gc::kG1}, {8, 25}));

TEST_P(BadGetters, LoseOnlyTheirOwnBeanAndAreNamedOnce) {
  Jvm jvm(GetParam(), {.flags = {"-Xcheck:jni"}, .config = kTheApplications});
  for (const char* command :
       {"many 0 50", "hanging Hung", "hanging Also", "throwing Thrower", "many 50 50", "counting Last"}) {
    jvm.Run(std::string("Beans.") + command);
  }
  const double calls = Await(jvm, "app_Last_Value").Value("app_Last_Value");
  const Scrape scrape =
      jvm.ScrapeUntil("a later pass", [&](const Scrape& one) { return one.Sum("app_Last_Value") > calls; });
  EXPECT_EQ(scrape.Sum("app_Many_Value"), 99 * 50);
  EXPECT_EQ(scrape.Value("app_Thrower_Steady"), 1);
  EXPECT_FALSE(scrape.Has("app_Hung_Steady"));
  EXPECT_THAT(scrape.ValuesOf(kFailure, "culprit"), ElementsAre("app:type=Also", "app:type=Hung", "app:type=Thrower"));
  EXPECT_GE(scrape.Value("jvm_exporter_mbean_failures_total", {{"reason", "threw"}}), 2);
  EXPECT_EQ(scrape.Value("jmx_scrape_error"), 1);
  EXPECT_EQ(LinesOnStderr(jvm), 3);
  EXPECT_THAT(jvm.process().Stderr(),
              HasSubstr("app:type=Thrower: reading Value threw java.lang.StackOverflowError\n"));

  jvm.Run("Beans.release");
  Await(jvm, "app_Also_Value");
  const Scrape mended = Await(jvm, "app_Hung_Value");
  EXPECT_EQ(mended.Value("app_Hung_Value"), 5);
  EXPECT_EQ(mended.Value("jmx_scrape_error"), 0);
  WaitUntil("the spare threads to end", [&] { return ThreadsNamed(jvm.process().pid(), "jvmexp-getters") == 1; });
  jvm.Run("Beans.hanging Again");
  EXPECT_EQ(jvm.Exit(), 0);
}

TEST(Getters, ThatAreSlowAreReadWhileThereIsTimeAndTheRestAreNamed) {
  Jvm jvm(DefaultRuntime(), {.config = kTheApplications});
  for (int i = 0; i < 30; ++i) jvm.Run("Beans.slow Slow,number=" + std::to_string(i) + " 300");
  jvm.Run("Beans.constant Quick 1");
  const Scrape scrape =
      jvm.ScrapeUntil("the slow ones", [](const Scrape& one) { return one.Has(kFailure, {{"reason", "slow"}}); });
  EXPECT_TRUE(scrape.Has("app_Quick_Value"));
  std::set<std::string> seen;
  jvm.ScrapeUntil("each to have had a turn", [&](const Scrape& one) {
    if (one.Has(kFailure, {{"reason", "slow"}})) seen.merge(one.ValuesOf("app_Slow_Value", "number"));
    return seen.size() == 30;
  });
}

TEST(Getters, ThatAlwaysTakeASecondAreReadOnceTheyAreKnownToReturn) {
  Jvm jvm(DefaultRuntime(), {.config = kTheApplications});
  jvm.Run("Beans.slow Slow 1000");
  EXPECT_EQ(Await(jvm, "app_Slow_Value").Value("app_Slow_Value"), 1000);
}

TEST(Getters, ThatHangByTheHundredOrRunOutOfMemoryLoseNoOtherBean) {
  Jvm jvm(DefaultRuntime(), {.config = kTheApplications});
  for (int i = 0; i < 100; ++i) jvm.Run("Beans.hanging Hung,number=" + std::to_string(i));
  for (const char* command : {"insatiable Greedy", "repetitive", "counting Last"})
    jvm.Run(std::string("Beans.") + command);
  const Scrape scrape =
      jvm.ScrapeUntil("later passes", [](const Scrape& one) { return one.Sum("app_Last_Value") > 20; });
  EXPECT_THAT(scrape.Select("app_Repetitive_a"), ElementsAre(testing::Field(&Series::labels, IsEmpty())));
  EXPECT_LE(ThreadsNamed(jvm.process().pid(), "jvmexp-getters"), 9);
  jvm.Run("Beans.release");
  jvm.ScrapeUntil("all of them", [](const Scrape& one) { return one.Sum("app_Hung_Value") == 500; });
}

TEST(Beans, OfAServerThatDoesNotAnswerAreWithdrawnAndComeBack) {
  Jvm jvm(DefaultRuntime(), {.config = kTheApplications});
  for (const char* command : {"chooseBuilder", "constant One 1"}) jvm.Run(std::string("Beans.") + command);
  Await(jvm, "app_One_Value");
  jvm.Run("Beans.undescribable");
  const Scrape failed = Await(jvm, "app_One_Value", false);
  EXPECT_TRUE(failed.Has("jvm_exporter_collector_failure_info", {{"reason", "the MBeanServer does not answer"}}));
  jvm.Run("Beans.release");
  Await(jvm, "app_One_Value");
}

TEST(Getters, AreNotWaitedForNorBlamedInAFreeze) {
  const Freezer freezer;
  Jvm jvm(DefaultRuntime(), {.config = kTheApplications, .environment = {freezer.environment()}});
  jvm.Run("Beans.counting One");
  Await(jvm, "app_One_Value");
  freezer.Freeze(jvm);
  const double last = jvm.Scrape().Value("app_One_Value");
  const Scrape frozen = jvm.ScrapeUntil("old values", [](const Scrape& one) {
    return one.Value("jvm_exporter_collector_age_seconds", {{"collector", "mbeans"}}) > 2;
  });
  EXPECT_EQ(frozen.Value("app_One_Value"), last);
  freezer.Thaw(jvm);
  const Scrape thawed =
      jvm.ScrapeUntil("new values", [&](const Scrape& one) { return one.Sum("app_One_Value") > last; });
  EXPECT_EQ(thawed.Sum("jvm_exporter_mbean_failures_total"), 0);
}

TEST(Getters, AreLeftAloneWhileTheHeapIsFull) {
  Jvm jvm(DefaultRuntime(Gc::kSerial), {.flags = {"-Xmx64m"}, .config = kTheApplications});
  jvm.Run("Beans.constant One 42");
  Await(jvm, "app_One_Value");
  jvm.Start("Exhaust.heap");
  const Scrape full = jvm.ScrapeUntil("the full heap", [](const Scrape& one) {
    return one.Has("jvm_exporter_collector_failure_info",
                   {{"collector", "mbeans"}, {"reason", "the heap is too full"}});
  });
  EXPECT_EQ(full.Value("app_One_Value"), 42);
  jvm.Start("");
  jvm.Finish();
  jvm.Run("Heap.gc 1");
  jvm.Run("Beans.constant Two 2");
  EXPECT_EQ(Await(jvm, "app_Two_Value").Value("app_One_Value"), 42);
}

TEST(Beans, ThatComeGoAndChangeAreFollowed) {
  Jvm jvm(DefaultRuntime(), {.config = kTheApplications});
  for (const char* command : {"constant One 1", "dynamic", "put a 1", "put b 2"})
    jvm.Run(std::string("Beans.") + command);
  EXPECT_EQ(Await(jvm, "app_Dynamic_b").Value("app_Dynamic_b"), 2);
  for (const char* command : {"remove One", "constant One 7", "drop a", "put c 3"})
    jvm.Run(std::string("Beans.") + command);
  const Scrape changed = Await(jvm, "app_Dynamic_c");
  EXPECT_EQ(changed.Value("app_One_Value"), 7);
  EXPECT_EQ(changed.Value("app_Dynamic_b"), 2);
  EXPECT_EQ(changed.Value("app_Dynamic_c"), 3);
  EXPECT_FALSE(changed.Has("app_Dynamic_a"));
  // More than the listener keeps.
  jvm.Run("Beans.many 0 12000");
  jvm.Run("Beans.remove One");
  EXPECT_EQ(Await(jvm, "app_One_Value", false).Select("app_Many_Value").size(), 12000);
  EXPECT_THAT(jvm.process().Stderr(), IsEmpty());
}

TEST(Beans, PastTheLimitAreDroppedWithOneMessage) {
  Jvm jvm(DefaultRuntime(), {.flags = {"-Xmx512m"},
                             .config = "rules: [{pattern: '^app<type=(\\w+)><>(\\w+)', name: $1, labels: {a: $2}}]"});
  for (int i = 0; i < 11; ++i) jvm.Run("Beans.wide W" + std::to_string(i) + " 50000");
  std::string body;
  WaitUntil("the pass",
            [&] { return (body = Get(jvm.port().number(), "/metrics").body).find("\nW") != std::string::npos; });
  std::size_t count = 0;
  for (std::size_t at = 0; (at = body.find("\nW", at + 1)) != std::string::npos;) ++count;
  EXPECT_EQ(count, 500'000);
  EXPECT_THAT(jvm.process().Stderr(),
              HasSubstr("jvm_exporter: rules: they make over 500,000 series, so the rest is dropped"));
}

TEST(Beans, PinNoClassLoaderInFiftyRedeploys) {
  JvmOptions options = WithServers("rules: [{}]");
  options.flags.emplace_back("-XX:SoftRefLRUPolicyMSPerMB=0");
  Jvm jvm(DefaultRuntime(), options);
  StartApplication(jvm, "tomcat", 1);
  for (int i = 0; i < 50; ++i) {
    jvm.ScrapeUntil("the bean",
                    [](const Scrape& one) { return one.Sum("shop_Orders_Count", {{"context", "/shop9"}}) == 7; });
    jvm.Run("Servers.redeploy");
  }
  WaitUntil("the loaders to go",
            [&] { return jvm.Scrape().Has("shop_Orders_Count") && jvm.Run("Servers.liveLoaders") == "0"; });
}

}  // namespace
}  // namespace jvm_exporter::test
