#include <gmock/gmock.h>
#include <pwd.h>
#include <unistd.h>

#include <csignal>
#include <sstream>

#include "tests/support/host_exporter.h"
#include "tests/support/jvm.h"
#include "tests/support/wait.h"

namespace jvm_exporter::test {
namespace {

namespace fs = std::filesystem;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::Not;

Labels Pid(pid_t pid) { return {{"pid", std::to_string(pid)}}; }

std::string PerfFile(Jvm& jvm) {
  return std::string("/tmp/hsperfdata_") + getpwuid(geteuid())->pw_name + "/" + std::to_string(jvm.process().pid());
}

std::string Reason(const Scrape& scrape, pid_t pid) {
  const std::vector<Series> failures = scrape.Select("jvm_exporter_collector_failure_info", Pid(pid));
  EXPECT_EQ(scrape.Has("jvm_memory_pool_max_bytes", Pid(pid)), failures.empty()) << scrape.text();
  return failures.empty() ? "readable" : failures[0].labels.at("reason");
}

void Stop(Jvm& jvm) {
  jvm.process().Signal(SIGSTOP);
  WaitUntil("every thread to stop", [&] {
    return std::ranges::all_of(
        fs::directory_iterator("/proc/" + std::to_string(jvm.process().pid()) + "/task"),
        [](const auto& task) { return ReadFile(task.path() / "stat").find(") T ") != std::string::npos; });
  });
}

/// By column. What jstat shows as "-" is 0.
std::map<std::string, double> Jstat(const Jdk& jdk, Jvm& jvm, const std::string& option) {
  const Finished jstat = RunCommand({jdk.Tool("jstat"), "-J-Xint", "-J-XX:+UseSerialGC", "-J-XX:-UsePerfData",
                                     "-J-Duser.language=en", option, "file://" + PerfFile(jvm)});
  EXPECT_EQ(jstat.status, 0) << jstat.out << jstat.err;
  std::istringstream names(jstat.out.substr(0, jstat.out.find('\n')));
  std::istringstream values(jstat.out.substr(jstat.out.find('\n') + 1));
  std::map<std::string, double> columns;
  for (std::string name, value; names >> name && values >> value;) columns[name] = std::strtod(value.c_str(), nullptr);
  return columns;
}

/// In KiB, over the pools that have one of these words in their name.
double PoolSum(const Scrape& scrape, const Strings& families, const Strings& words) {
  double sum = 0;
  for (const std::string& family : families) {
    for (const Series& series : scrape.Select(family)) {
      const auto has = [&](const std::string& word) {
        return series.labels.at("pool").find(word) != std::string::npos;
      };
      if (std::ranges::any_of(words, has)) sum += series.value / 1024;
    }
  }
  return sum;
}

void ExpectAsInJstat(const Scrape& scrape, Gc gc, std::map<std::string, double> jstat) {
  const Strings used = {"jvm_memory_pool_used_bytes", "jvm_memory_pool_last_pause_used_bytes"};
  const Strings old = {"Old", "Tenured", "ZHeap", "Shenandoah", "Epsilon"};
  const bool is_fresh = scrape.Has("jvm_memory_used_bytes");
  EXPECT_GT(jstat["OU"] + jstat["EU"], 0);
  if (is_fresh) {
    const double heap = jstat["EU"] + jstat["S0U"] + jstat["S1U"] + jstat["OU"];
    EXPECT_NEAR(scrape.Value("jvm_memory_used_bytes", {{"area", "heap"}}) / 1024, heap, 0.3);
  }
  if (gc != Gc::kGenerationalShenandoah) {
    EXPECT_NEAR(PoolSum(scrape, used, old), jstat["OU"], 0.1);
    EXPECT_NEAR(PoolSum(scrape, {"jvm_memory_pool_committed_bytes"}, old), is_fresh ? jstat["OC"] : 0, 0.1);
  }
  EXPECT_NEAR(PoolSum(scrape, used, {"Eden", "Young"}), jstat["EU"], 0.1);
  EXPECT_NEAR(PoolSum(scrape, used, {"Survivor"}), jstat["S0U"] + jstat["S1U"], 0.1);
  EXPECT_NEAR(PoolSum(scrape, used, {"Metaspace"}), jstat["MU"], 0.1);
  EXPECT_NEAR(PoolSum(scrape, used, {"Compressed"}), jstat["CCSU"], 0.1);
  // Shenandoah's counters are of phases, and are left out.
  const bool counts = gc != Gc::kShenandoah && gc != Gc::kGenerationalShenandoah;
  EXPECT_EQ(scrape.Sum("jvm_gc_collection_seconds_count"), counts ? jstat["YGC"] + jstat["FGC"] + jstat["CGC"] : 0);
  EXPECT_NEAR(scrape.Sum("jvm_gc_collection_seconds_sum"), counts ? jstat["GCT"] : 0, 0.001);
}

class HostOnEveryCollector : public testing::TestWithParam<Runtime> {};

TEST_P(HostOnEveryCollector, AgreesWithJstatAndTheAgent) {
  Jvm jvm(GetParam());
  jvm.Run("Heap.retain 4");
  jvm.Run("Heap.gc 1");
  jvm.Run("Heap.retain 12");
  HostExporter watching({jvm.process().pid()});
  watching.ScrapeUntil("heap usage to be current, or else absent", [](const Scrape& scrape) {
    return !scrape.Has("jvm_memory_used_bytes") || scrape.Value("jvm_memory_used_bytes") > 12 * kMiB;
  });

  // Parallel's max changes with its collections.
  const Scrape agent = GetParam().gc == Gc::kParallel ? jvm.FreshScrape() : jvm.Scrape();
  Stop(jvm);
  const Scrape scrape = HostExporter({jvm.process().pid()}).Scrape();
  SCOPED_TRACE(scrape.text());
  ExpectAsInJstat(scrape, GetParam().gc, Jstat(GetParam().jdk, jvm, "-gc"));
  EXPECT_THAT(scrape.ValuesOf("jvm_process_info", "app"), ElementsAre("Workload"));
  EXPECT_FALSE(scrape.Has("jvm_exporter_collector_failure_info"));
  const bool sees_collections = GetParam().gc <= Gc::kCms;
  EXPECT_EQ(scrape.Has("jvm_memory_threshold_exceeded", {{"kind", "collection_usage"}}), sees_collections);
  EXPECT_TRUE(scrape.Has("jvm_memory_max_bytes"));
  for (const char* limit : {"jvm_memory_pool_max_bytes", "jvm_memory_max_bytes"}) {
    for (Series series : scrape.Select(limit)) {
      for (const char* added : {"pid", "app"}) series.labels.erase(added);
      EXPECT_EQ(series.value, agent.Value(limit, series.labels)) << limit << " " << series.labels.begin()->second;
    }
  }
  fs::remove(PerfFile(jvm));
}

std::vector<Runtime> AllRuntimes() {
  std::vector<Runtime> all = CollectingRuntimes();
  for (const Runtime& epsilon : Runtimes({Gc::kEpsilon})) all.push_back(epsilon);
  return all;
}

INSTANTIATE_ON(HostOnEveryCollector, AllRuntimes());

TEST(HostMode, CountsClassesAndCompileTimeAsJstatDoes) {
  Jvm jvm(DefaultRuntime(), {.agent = false});
  jvm.Run("Heap.churn 50");
  Stop(jvm);
  const Scrape scrape = HostExporter({jvm.process().pid()}).Scrape();
  EXPECT_EQ(scrape.Value("jvm_classes_loaded_total"), Jstat(DefaultRuntime().jdk, jvm, "-class").at("Loaded"));
  EXPECT_NEAR(scrape.Value("jvm_compilation_time_seconds_total"),
              Jstat(DefaultRuntime().jdk, jvm, "-compiler").at("Time"), 0.006);
  const Finished promtool = RunCommand({"promtool", "check", "metrics"}, scrape.text());
  EXPECT_EQ(promtool.status, 0) << promtool.out << promtool.err;
}

TEST(HostMode, SeesAJvmComeCrossThresholdsAndGo) {
  HostExporter host({},
                    "thresholds: [{name: now, pool: old, above: 30m},"
                    " {name: kept, pool: old, kind: collection_usage, above: 30m},"
                    " {name: blind, pool: heap, kind: collection_usage, above: 1m}]");
  Jvm jvm(DefaultRuntime(), {.agent = false});
  host.Show(jvm.process().pid());
  const auto until_exceeded = [&](double thresholds) {
    return host.ScrapeUntil("the thresholds", [&](const Scrape& scrape) {
      return scrape.Has("jvm_memory_threshold_exceeded") && scrape.Sum("jvm_memory_threshold_exceeded") == thresholds;
    });
  };
  const Scrape first = until_exceeded(0);
  EXPECT_THAT(first.ValuesOf("jvm_memory_threshold_exact", "threshold"), ElementsAre("kept", "now"));
  EXPECT_EQ(first.Sum("jvm_memory_threshold_exact"), 0);
  for (int round = 1; round <= 2; ++round) {
    jvm.Run("Heap.retain 40");
    jvm.Run("Heap.gc 1");
    EXPECT_EQ(until_exceeded(2).Sum("jvm_memory_threshold_crossings_total"), 2 * round);
    jvm.Run("Heap.release");
    jvm.Run("Heap.gc 1");
    until_exceeded(0);
  }
  EXPECT_THAT(Get(host.port().number(), "/events").body,
              testing::AllOf(HasSubstr("\"kept\""), HasSubstr("\"Workload\"")));

  // It leaves its file behind, and stays a zombie.
  jvm.process().Signal(SIGKILL);
  host.ScrapeUntil("its series to go", [](const Scrape& scrape) {
    return scrape.Has("jvm_exporter_build_info") && scrape.text().find("pid=") == std::string::npos;
  });
  host.process().Signal(SIGTERM);
  EXPECT_EQ(host.process().Wait(), 0);
  EXPECT_THAT(host.process().Stderr(), HasSubstr("threshold 'blind' is not tested"));
}

using LongCommandLine = testing::TestWithParam<Runtime>;

TEST_P(LongCommandLine, DoesNotHideThatShenandoahHasGenerations) {
  Runtime runtime = GetParam();
  runtime.gc = Gc::kShenandoah;
  Jvm jvm(runtime, {.flags = {"-Dlong=" + std::string(2000, 'x'), "-XX:ShenandoahGCMode=generational",
                              "--limit-modules=java.base"}});
  for (const Scrape& scrape : {jvm.Scrape(), HostExporter({jvm.process().pid()}).Scrape()}) {
    EXPECT_TRUE(scrape.Has("jvm_memory_used_bytes", {{"area", "heap"}}));
    EXPECT_FALSE(scrape.Has("jvm_memory_pool_max_bytes", {{"pool", "Shenandoah"}}));
  }
}

INSTANTIATE_ON(LongCommandLine, Runtimes({Gc::kGenerationalShenandoah}));

TEST(HostMode, SaysWhenPerfDataIsNotShared) {
  for (const char* flag : {"-XX:-UsePerfData", "-XX:+PerfDisableSharedMem"}) {
    Jvm jvm(DefaultRuntime(), {.flags = {flag}, .agent = false});
    const Scrape scrape = HostExporter({jvm.process().pid()}).Scrape();
    EXPECT_THAT(Reason(scrape, jvm.process().pid()), HasSubstr(flag));
    EXPECT_GT(scrape.Value("process_resident_memory_bytes", {{"app", "Workload"}}), 0);
  }
}

TEST(HostMode, GoesOnReadingAFileThatIsDeleted) {
  Jvm jvm(DefaultRuntime(Gc::kSerial), {.agent = false});
  const HostExporter host({jvm.process().pid()});
  ASSERT_TRUE(fs::remove(PerfFile(jvm)));
  jvm.Run("Heap.gc 3");
  const Scrape scrape = host.ScrapeUntil("the collections", [](const Scrape& now) {
    return now.Value("jvm_gc_collection_seconds_count", {{"gc", "MarkSweepCompact"}}) == 3;
  });
  EXPECT_EQ(Reason(scrape, jvm.process().pid()), "readable");
}

/// Tests that make namespaces and change user.
class HostModeAsRoot : public testing::Test {
 protected:
  void SetUp() override {
    if (geteuid() != 0 || RunCommand({"unshare", "--mount", "--pid", "--fork", "--mount-proc", "true"}).status != 0) {
      GTEST_SKIP() << "this takes root, with the right to make namespaces";
    }
  }

  static Strings AsNobody(const std::string& capabilities) {
    return {"setpriv",
            "--reuid=65534",
            "--regid=65534",
            "--clear-groups",
            "--no-new-privs",
            "--pdeathsig=KILL",
            "--inh-caps=-all" + capabilities,
            "--ambient-caps=-all" + capabilities,
            "--bounding-set=-all" + capabilities};
  }

  /// Those of the DaemonSet.
  const std::string least_ = ",+sys_ptrace,+dac_read_search";
};

TEST_F(HostModeAsRoot, TellsApartTwoJvmsThatAreBothPid1) {
  // A folder of its own over this user's, as a container would have, leaves the rest of /tmp in sight.
  const Strings container = {"unshare",
                             "--mount",
                             "--pid",
                             "--kill-child",
                             "--mount-proc",
                             "sh",
                             "-c",
                             R"(mkdir -p "$0" && mount -t tmpfs -o mode=755 none "$0" && exec "$@")",
                             "/tmp/hsperfdata_root"};
  Jvm first(DefaultRuntime(Gc::kSerial), {.agent = false, .launcher = container});
  Jvm second(DefaultRuntime(Gc::kSerial), {.agent = false, .launcher = container});
  first.Run("Heap.gc 2");
  second.Run("Heap.gc 5");
  std::vector<pid_t> pids;
  for (Jvm* jvm : {&first, &second}) {
    const std::string id = std::to_string(jvm->process().pid());
    pids.push_back(std::stoi(ReadFile(fs::path("/proc") / id / "task" / id / "children")));
    ASSERT_TRUE(fs::exists("/proc/" + std::to_string(pids.back()) + "/root/tmp/hsperfdata_root/1"));
  }
  const Scrape scrape = HostExporter(pids, "", "", AsNobody(least_)).Scrape();
  const Labels::value_type full = {"gc", "MarkSweepCompact"};
  EXPECT_EQ(scrape.Value("jvm_gc_collection_seconds_count", {*Pid(pids[0]).begin(), full}), 2);
  EXPECT_EQ(scrape.Value("jvm_gc_collection_seconds_count", {*Pid(pids[1]).begin(), full}), 5);
}

TEST_F(HostModeAsRoot, NeedsEachOfItsCapabilitiesAndSaysWhenOneIsMissing) {
  Jvm jvm(DefaultRuntime(), {.agent = false});
  const pid_t pid = jvm.process().pid();
  const auto reason = [&](const std::string& capabilities) {
    const Scrape scrape = HostExporter({pid}, "", "", AsNobody(capabilities)).Scrape();
    EXPECT_TRUE(scrape.Has("jvm_process_info", {{"app", "Workload"}, {"user", "root"}}));
    return Reason(scrape, pid);
  };
  EXPECT_EQ(reason(least_), "readable");
  EXPECT_EQ(reason(",+dac_read_search"), "no permission to read the process");
  EXPECT_EQ(reason(",+sys_ptrace"), "no permission to read its PerfData file");

  ASSERT_TRUE(fs::remove(PerfFile(jvm)));
  fs::create_symlink("/etc/passwd", PerfFile(jvm));
  EXPECT_THAT(reason(least_), HasSubstr("was deleted"));
  EXPECT_EQ(Reason(HostExporter({pid}).Scrape(), pid), "readable");
  fs::remove(PerfFile(jvm));
}

TEST(Dump, PrintsTheFileThatAKilledJvmLeft) {
  const TempDir files;
  const std::string jar = files / "my shop 1.jar";
  const std::string manifest = files.Write("manifest", "Main-Class: Workload\n");
  fs::copy_file(WorkloadJar(), jar);
  ASSERT_EQ(RunCommand({DefaultRuntime().jdk.Tool("jar"), "ufm", jar, manifest}).status, 0);
  // Under its usual name the next JVM to start would clear it away.
  Jvm jvm(DefaultRuntime(Gc::kSerial), {.agent = false, .program = {"-jar", jar, "Heap.gc 4"}});
  jvm.Finish();
  fs::copy_file(PerfFile(jvm), files / "left");
  jvm.process().Signal(SIGKILL);
  jvm.process().Wait();

  const Finished dump = RunCommand({CliPath(), "dump", files / "left", files / "left"});
  EXPECT_EQ(dump.status, 0) << dump.err;
  const Labels full = {{"gc", "MarkSweepCompact"}, {"app", "my shop 1.jar"}, {"file", files / "left"}};
  EXPECT_EQ(Scrape(dump.out).Value("jvm_gc_collection_seconds_count", full), 4);
  EXPECT_THAT(dump.out, testing::AllOf(Not(HasSubstr("Heap.gc")), Not(HasSubstr("peak_used"))));
  EXPECT_EQ(RunCommand({"promtool", "check", "metrics"}, dump.out).status, 0);
}

}  // namespace
}  // namespace jvm_exporter::test
