// A JVM that has ended leaves its last words, and a bad disk does no harm.

#include <gmock/gmock.h>

#include <csignal>

#include "tests/support/credentials.h"
#include "tests/support/faults.h"
#include "tests/support/incidents.h"
#include "tests/support/wait.h"

namespace jvm_exporter::test {
namespace {

namespace fs = std::filesystem;
using nlohmann::json;
using testing::HasSubstr;
using testing::MatchesRegex;
using testing::Not;

constexpr const char* kPrevious = "jvm_previous_exit_info";

class LastWords : public testing::TestWithParam<Runtime> {
 protected:
  [[nodiscard]] std::string folder() const { return dir_ / "state"; }
  [[nodiscard]] std::string file() const { return folder() + "/last_run.jsonl"; }

  [[nodiscard]] JvmOptions Options(Strings flags = {}) const {
    flags.insert(flags.end(), {"-Xmx64m", "-XX:ErrorFile=" + (dir_ / "crash%p.log")});
    return {.flags = flags, .config = "state_dir: " + folder(), .launcher = {"prlimit", "--core=0"}};
  }

  void AwaitOnDisk(const std::string& text) const {
    WaitUntil(text + " on disk",
              [&] { return fs::exists(file()) && ReadFile(file()).find(text) != std::string::npos; });
  }

  void AwaitOnDisk(Jvm& jvm) const { AwaitOnDisk("\"pid\":" + std::to_string(jvm.process().pid()) + ","); }

  [[nodiscard]] std::string Report() const { return RunCommand({CliPath(), "report", folder()}).out; }

  TempDir dir_;
};
INSTANTIATE_ON(LastWords, Runtimes({Gc::kG1}, {8, 17, 25}));

TEST_P(LastWords, TellTheNextRunHowEachEnded) {
  struct End {
    Strings flags;
    std::function<void(Jvm&)> cause;
    std::string told;
  };
  const auto running = [](const char* command) { return [=](Jvm& jvm) { jvm.Start(command); }; };
  const auto signal = [](int number) { return [=](Jvm& jvm) { jvm.process().Signal(number); }; };
  const End ends[] = {{{}, [](Jvm& jvm) { jvm.process().CloseInput(); }, "exit certain"},
                      {{}, running("Workload.exit 3"), "exit certain"},
                      {{}, signal(SIGTERM), "signal certain"},
                      {{"-XX:+HeapDumpOnOutOfMemoryError"}, running("Causes.crash"), "crash certain"},
                      {{}, signal(SIGKILL), "killed inferred"},
                      {{}, running("Causes.dieOfMemory"), "out_of_memory inferred"},
                      {{"-XX:+CrashOnOutOfMemoryError"}, running("Causes.dieOfMemory"), "out_of_memory certain"},
                      {{"-XX:+ExitOnOutOfMemoryError"},
                       [&](Jvm& jvm) {
                         jvm.Run("Shapes.keep 55");
                         jvm.Run("Heap.gc 1");
                         AwaitOnDisk("\"heap_after_gc_bytes\":5");
                         jvm.Start("Causes.dieOfMemory");
                       },
                       GetParam().jdk.version < 21 ? "out_of_memory certain" : "out_of_memory inferred"},
                      {{}, signal(SIGKILL), ""}};
  std::string expected;
  for (const End& end : ends) {
    Jvm jvm(GetParam(), Options(end.flags));
    AwaitOnDisk(jvm);
    std::string told;
    for (const Series& one : jvm.Scrape().Select(kPrevious))
      told += one.labels.at("reason") + " " + one.labels.at("certainty");
    EXPECT_EQ(told, std::exchange(expected, end.told));
    EXPECT_EQ(jvm.process().Stderr(), "");
    end.cause(jvm);
    jvm.process().Wait();
  }
}

TEST_F(LastWords, KeepIncidentsWithTheirEvidenceThroughASigkill) {
  json incidents;
  {
    Jvm jvm(DefaultRuntime(), Options());
    EXPECT_THROW(jvm.Run("Causes.tooLong"), std::runtime_error);
    incidents = Incidents(jvm, "out_of_memory");
    AwaitOnDisk("Causes.tooLong");
    EXPECT_THAT(Report(), Not(HasSubstr("It ended")));
  }
  EXPECT_THAT(Report(), HasSubstr("It ended: killed (inferred)"));
  EXPECT_THAT(Report(), HasSubstr("thread main at Causes.tooLong:"));

  Jvm next(DefaultRuntime(), Options());
  AwaitOnDisk(next);
  EXPECT_EQ(Events(next)["previous"], incidents);
  EXPECT_THAT(Incidents(next, "out_of_memory"), testing::IsEmpty());
  EXPECT_THAT(RunCommand({CliPath(), "report", next.port().address()}).out, HasSubstr("The run before: Workload"));
}

TEST_F(LastWords, OfVersionOneAreRead) {
  fs::create_directory(folder());
  fs::copy(SOURCE_DIR "/tests/exporter/state/version_1.jsonl", file());
  Jvm jvm(DefaultRuntime(), Options());
  AwaitOnDisk(jvm);
  EXPECT_EQ(jvm.Scrape().Value(kPrevious, {{"reason", "signal"}}), 1);
  EXPECT_EQ(Events(jvm)["previous"].size(), 2);
}

void ExpectOneLineAndNoHarm(Jvm& jvm, const std::string& words) {
  WaitUntil("the complaint", [&] { return !jvm.process().Stderr().empty(); });
  EXPECT_THROW(jvm.Run("Causes.tooLong"), std::runtime_error);
  EXPECT_FALSE(jvm.FreshScrape().Has(kPrevious));
  EXPECT_EQ(jvm.Exit(), 0);
  EXPECT_THAT(jvm.process().Stderr(), MatchesRegex("jvm_exporter: state_dir: [^\n]*" + words + "[^\n]*\n"));
}

TEST_F(LastWords, OfASecondJvmOnTheFolderAreNotKept) {
  Jvm first(DefaultRuntime(), Options());
  AwaitOnDisk(first);
  Jvm second(DefaultRuntime(), Options());
  ExpectOneLineAndNoHarm(second, "in use by another JVM");
  EXPECT_THAT(Report(), HasSubstr("pid " + std::to_string(first.process().pid())));
  EXPECT_THAT(Report(), HasSubstr("No incidents."));
}

TEST_F(LastWords, PassToAJvmThatStartsWhileTheOneBeforeIsShuttingDown) {
  Jvm first(DefaultRuntime(), Options());
  AwaitOnDisk(first);
  Jvm second(DefaultRuntime(), Options());
  WaitUntil("the complaint", [&] { return !second.process().Stderr().empty(); });
  first.process().Signal(SIGTERM);
  AwaitOnDisk(second);
  EXPECT_TRUE(second.Scrape().Has(kPrevious, {{"reason", "signal"}}));
}

TEST_F(LastWords, AreNotPushedAsideByTheJdksTools) {
  {
    Jvm killed(DefaultRuntime(), Options());
    AwaitOnDisk(killed);
  }
  const ReservedPort port;
  const Strings environment = {"JAVA_TOOL_OPTIONS=-agentpath:" + AgentPath() + "=" + port.address() + ":" +
                               dir_.Write("a.yaml", Options().config)};
  EXPECT_EQ(RunCommand({DefaultRuntime().jdk.Tool("java"), "-version"}, "", environment).status, 0);
  EXPECT_EQ(RunCommand({DefaultRuntime().jdk.Tool("keytool"), "-help"}, "", environment).status, 0);
  EXPECT_THAT(Report(), testing::AllOf(HasSubstr("It ended: killed"), Not(HasSubstr("The run before"))));
}

TEST_F(LastWords, ThatAreTornCostALineAndAreKeptAside) {
  fs::create_directory(folder());
  dir_.Write("state/last_run.jsonl", R"({"jvm_exporter_state":1,"pid":12)");
  Jvm jvm(DefaultRuntime(), Options());
  ExpectOneLineAndNoHarm(jvm, "is damaged");
  EXPECT_THAT(Report(), HasSubstr("It ended: exit"));
  EXPECT_THAT(ReadFile(folder() + "/previous_run.jsonl"), HasSubstr("\"pid\":12"));
}

TEST_F(LastWords, ThatCannotBeWrittenCostALine) {
  Jvm nowhere(DefaultRuntime(), {.config = "state_dir: /proc/state"});
  ExpectOneLineAndNoHarm(nowhere, "cannot make /proc/state");

  // No file may grow as large as the head, as on a disk that is full.
  JvmOptions options = Options({"-XX:+PerfDisableSharedMem"});
  options.launcher.emplace_back("--fsize=2000");
  Jvm full(DefaultRuntime(), options);
  ExpectOneLineAndNoHarm(full, "cannot write");
}

TEST_F(LastWords, ComeBackToAFolderThatHasVanished) {
  Jvm jvm(DefaultRuntime(), Options());
  EXPECT_THROW(jvm.Run("Causes.tooLong"), std::runtime_error);
  AwaitOnDisk("Causes.tooLong");
  fs::rename(folder(), dir_ / "gone");
  fs::remove_all(dir_ / "gone");
  AwaitOnDisk("Causes.tooLong");
  EXPECT_FALSE(jvm.Scrape().Has(kPrevious));
}

TEST_F(LastWords, OnADiskThatHangsHoldUpNeitherScrapesNorReloadsNorTheExit) {
  JvmOptions options = Options();
  options.environment = {"LD_PRELOAD=" + TestLibrary("frozen_disk")};
  Jvm jvm(DefaultRuntime(), options);
  WaitUntil("the write to begin", [&] { return fs::exists(folder() + "/draft"); });
  EXPECT_THROW(jvm.Run("Causes.tooLong"), std::runtime_error);
  jvm.files().Write("config.yaml", options.config + "\nlegacy_names: true");
  jvm.ScrapeUntil("the edit", [](const Scrape& scrape) { return scrape.Has("jvm_info"); });
  EXPECT_EQ(jvm.Exit(), 0);
  EXPECT_FALSE(fs::exists(file()));
  EXPECT_EQ(jvm.process().Stderr(), "");
}

TEST(Report, SaysWhatIsWrongWithItsArgument) {
  const TempDir empty;
  const ReservedPort closed;
  Jvm plain(DefaultRuntime(), {.agent = false});
  const std::pair<std::string, std::string> cases[] = {{empty.path(), "has no last words"},
                                                       {empty / "missing", "is no folder, pid or URL"},
                                                       {"999999999", "there is no process 999999999"},
                                                       {std::to_string(plain.process().pid()), "has no agent"},
                                                       {"http://me:hunter2@" + closed.address(), closed.address()},
                                                       {"https://" + closed.address(), "curl https://"},
                                                       {"ftp://me:hunter2@", "is no URL"},
                                                       {"-", "not what jvm_exporter serves"},
                                                       {"", "is empty"}};
  for (const auto& [argument, words] : cases) {
    const Finished report = RunCommand({CliPath(), "report", argument}, "[1, 2]");
    EXPECT_EQ(report.status, 1) << argument;
    EXPECT_THAT(report.err, testing::AllOf(HasSubstr(words), Not(HasSubstr("hunter2"))));
    EXPECT_EQ(report.out, "");
  }
}

TEST(Report, LogsInWithThePasswordInItsUrl) {
  const ReservedPort port;
  const TempDir dir;
  const std::string users = std::string("basic_auth_users: {prom: '") + kSecretHash + "'}";
  const Jvm jvm(DefaultRuntime(), {.argument = port.address() + ":" + dir.Write("a.yaml", users)});
  EXPECT_THAT(RunCommand({CliPath(), "report", port.address()}).err, HasSubstr("wants a user and a password"));
  EXPECT_THAT(RunCommand({CliPath(), "report", "http://prom:s%65cret@" + port.address() + "/"}).out,
              HasSubstr("No incidents."));
}

}  // namespace
}  // namespace jvm_exporter::test
