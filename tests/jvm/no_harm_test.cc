// The application cannot tell that the agent is there. Where it can, a JVM without the agent is the measure.

#include <fcntl.h>
#include <gmock/gmock.h>

#include <csignal>
#include <sstream>

#include "tests/support/faults.h"
#include "tests/support/wait.h"

namespace jvm_exporter::test {
namespace {

namespace fs = std::filesystem;
using testing::Each;
using testing::HasSubstr;
using testing::IsEmpty;

/// With those that are off by default.
constexpr const char* kEverySource = R"(
collectors:
  thread_groups: true
  system_properties: {names: [java.version]}
  environment: {names: [PATH]}
  modules: true
  native_libraries: true
  class_loaders: true
  class_histogram: true
  vm_flags: {names: [MaxHeapSize]}
)";

fs::path Proc(Jvm& jvm) { return "/proc/" + std::to_string(jvm.process().pid()); }

/// The word after `key` in a text.
std::string After(const std::string& key, const std::string& text) {
  std::string word;
  std::istringstream(text.substr(text.find(key)).substr(key.size())) >> word;
  return word;
}

std::set<std::string> Libraries(Jvm& jvm) {
  std::set<std::string> names;
  std::istringstream maps(ReadFile(Proc(jvm) / "maps"));
  for (std::string word; maps >> word;) {
    if (word.find(".so") != std::string::npos) names.insert(fs::path(word).filename());
  }
  return names;
}

/// What the descriptors that would survive an exec are open on, but for the standard three.
Strings Inheritable(Jvm& jvm) {
  Strings targets;
  for (const fs::directory_entry& entry : fs::directory_iterator(Proc(jvm) / "fd")) {
    const fs::path& link = entry.path();
    std::error_code closed;
    const std::string target = fs::read_symlink(link, closed);
    const std::string info = ReadFile(Proc(jvm) / "fdinfo" / link.filename());
    if (closed || info.empty() || std::stoi(link.filename()) <= 2) continue;
    if ((std::stoi(After("flags:", info), nullptr, 8) & O_CLOEXEC) == 0) targets.push_back(target);
  }
  return targets;
}

class NoHarm : public testing::TestWithParam<Runtime> {};
INSTANTIATE_ON(NoHarm, Runtimes({Gc::kSerial}));

TEST_P(NoHarm, TheProcessAndItsChildrenAreAsWithoutTheAgent) {
  Jvm plain(GetParam(), {.agent = false});
  Jvm jvm(GetParam(), {.config = kEverySource});
  std::set<std::string> added = Libraries(jvm);
  for (const std::string& library : Libraries(plain)) added.erase(library);
  EXPECT_EQ(added.erase("libjvm_exporter.so"), 1U);
  EXPECT_THAT(added, Each(testing::StartsWith("libmanagement")));

  const Connection held(jvm.port().number());
  EXPECT_THAT(Failures(jvm.Scrape()), IsEmpty());
  // The JVM leaves some of its own files so, but no socket, pipe or event descriptor.
  EXPECT_THAT(Inheritable(jvm), Each(testing::StartsWith("/")));
  for (const char* mask : {"SigIgn:", "SigCgt:"}) {
    EXPECT_EQ(After(mask, ReadFile(Proc(jvm) / "status")), After(mask, ReadFile(Proc(plain) / "status"))) << mask;
  }
  EXPECT_EQ(jvm.Run("Bystander.signalsOfChild"), plain.Run("Bystander.signalsOfChild"));

  jvm.process().Signal(SIGQUIT);
  WaitUntil("a thread dump", [&] { return jvm.process().Stdout().find("\"VM Thread\"") != std::string::npos; });
  EXPECT_EQ(jvm.Exit(), 0);
}

TEST_P(NoHarm, MainStillChoosesTheLogManagerAndTheNetworkStack) {
  Jvm jvm(GetParam(), {.config = kEverySource});
  EXPECT_EQ(jvm.Run("Bystander.chooseLogManager"), "OwnLogManager");
  jvm.Run("Bystander.preferIpv4");
  EXPECT_EQ(jvm.Run("Bystander.hasIpv6"), "false");
  if (Jvm(GetParam(), {.agent = false}).Run("Bystander.hasIpv6") == "false") {
    GTEST_SKIP() << "with no IPv6 here, java.net.preferIPv4Stack makes no difference";
  }
}

TEST_P(NoHarm, CheckJniIsSilent) {
  Jvm jvm(GetParam(), {.flags = {"-Xcheck:jni", "-XX:NativeMemoryTracking=summary"}, .config = kEverySource});
  jvm.Run("Heap.spike 40 2");
  EXPECT_THAT(Failures(jvm.FreshScrape()), IsEmpty());
  EXPECT_EQ(jvm.Exit(), 0);
  EXPECT_EQ(jvm.process().Stdout(), "reply 1: \nreply 2: \n");
  EXPECT_EQ(jvm.process().Stderr(), "");
}

// Forty on each of the five JDKs. With this much heap most of them come in the middle of the first sample.
TEST_P(NoHarm, ExitsUnderScrapeLoadAreTheApplicationsOwn) {
  for (int round = 0; round < 40 && !HasFailure(); ++round) {
    SCOPED_TRACE(round);
    Jvm jvm(GetParam(),
            {.flags = {"-Xmx256m", "-Xint", round % 2 == 0 ? "-XX:+PerfDisableSharedMem" : "-XX:+UsePerfData"},
             .first = "Workload.ready"});
    jvm.Finish();
    std::atomic<int> answers = 0;
    const Load load(3, [&](int thread) {
      if (Get(jvm.port().number(), thread == 0 ? "/events" : "/metrics").status != 200) {
        std::this_thread::sleep_for(std::chrono::milliseconds(2));
      } else if (thread != 0) {
        ++answers;
      }
    });
    if (round % 4 < 2) WaitUntil("scrapes to be flowing", [&] { return answers > 0; });
    const int statuses[] = {0, 7, 128 + SIGTERM};
    const int status = statuses[round % 3];
    if (status == 0) jvm.process().CloseInput();
    if (status == 7) jvm.Start("Workload.exit 7");
    if (status > 128) jvm.process().Signal(SIGTERM);
    EXPECT_EQ(jvm.process().Wait(), status);
    EXPECT_EQ(jvm.process().Stdout(), "reply 1: \n");
    EXPECT_EQ(jvm.process().Stderr(), "");
  }
}

TEST(TheApplication, KeepsItsOwnThresholdsPeaksAndListeners) {
  Jvm jvm(DefaultRuntime(Gc::kSerial),
          {.flags = {"-Xmn32m"}, .config = "thresholds: [{name: spike, pool: old, above: 32MiB}]"});
  EXPECT_EQ(jvm.Run("Bystander.thresholds"), "0");
  jvm.Run("Bystander.watch 20000000");
  jvm.Run("Heap.spike 40 1");
  EXPECT_EQ(jvm.FreshScrape().Value("jvm_memory_threshold_crossings_total"), 1);
  EXPECT_EQ(jvm.Run("Bystander.thresholds"), "20000000");
  EXPECT_GT(std::stod(jvm.Run("Bystander.peak")), 40 * kMiB);
  WaitUntil("the application's listeners",
            [&] { return jvm.Run("Bystander.crossings") == "1" && jvm.Run("Bystander.notifications") == "1"; });

  jvm.Run("Bystander.resetPeak");
  EXPECT_GT(jvm.FreshScrape().Value("jvm_memory_pool_peak_used_bytes", {{"pool", "Tenured Gen"}}), 40 * kMiB);
  EXPECT_LT(std::stod(jvm.Run("Bystander.peak")), 8 * kMiB);
}

class OutOfMemoryLine : public testing::TestWithParam<Runtime> {};
INSTANTIATE_ON(OutOfMemoryLine, Runtimes({Gc::kSerial}, {11, 25}));

TEST_P(OutOfMemoryLine, IsAllThatStdoutGainsAndHasTwoSwitches) {
  const auto stdout_with = [](JvmOptions options) {
    options.first = "Exhaust.arrayLength";
    Jvm jvm(GetParam(), options);
    EXPECT_EQ(jvm.Exit(), 0);
    return jvm.process().Stdout();
  };
  const std::string own = "exhausted\nreply 1: 1\n";
  const std::string gained = stdout_with({});
  EXPECT_THAT(gained, HasSubstr("Posting Resource Exhausted event"));
  EXPECT_EQ(gained.substr(gained.find('\n') + 1), own);
  EXPECT_EQ(stdout_with({.flags = {"-Xlog:jvmti=off"}}), own);
  EXPECT_EQ(stdout_with({.config = "collectors: {out_of_memory: false}"}), own);
}

class OtherAgents : public testing::TestWithParam<Runtime> {};
INSTANTIATE_ON(OtherAgents, Runtimes({Gc::kSerial}, {17}));

// The debugger's agent takes the capabilities that only one agent can have.
TEST_P(OtherAgents, TheFlightRecorderAndTheDebuggerRunBesideIt) {
  const TempDir files;
  Jvm jvm(GetParam(), {.flags = {"-XX:TieredStopAtLevel=1", "-XX:StartFlightRecording=filename=" + (files / "run.jfr"),
                                 "-agentlib:jdwp=transport=dt_socket,server=y,suspend=n,address=127.0.0.1:0"}});
  EXPECT_THAT(jvm.process().Stdout(), HasSubstr("Listening for transport dt_socket"));
  jvm.Run("Heap.gc 3");
  const Scrape scrape = jvm.Scrape();
  EXPECT_THAT(Failures(scrape), IsEmpty());
  EXPECT_EQ(scrape.Value("jvm_gc_pause_seconds_count", {{"gc", "MarkSweepCompact"}}), 3);
  EXPECT_EQ(jvm.Exit(), 0);
  const Finished summary = RunCommand({GetParam().jdk.Tool("jfr"), "-J-Xint", "summary", files / "run.jfr"});
  EXPECT_EQ(After("jdk.OldGarbageCollection", summary.out), "3");
}

}  // namespace
}  // namespace jvm_exporter::test
