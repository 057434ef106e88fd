// The agent through -javaagent.

#include <gmock/gmock.h>

#include "tests/support/faults.h"
#include "tests/support/incidents.h"
#include "tests/support/wait.h"

namespace jvm_exporter::test {
namespace {

namespace fs = std::filesystem;
using testing::HasSubstr;
using testing::IsEmpty;
using testing::MatchesRegex;
using testing::Not;

constexpr const char* kAlreadyLoaded =
    "jvm_exporter: already loaded in this JVM, so this second load and its argument are ignored\n";

std::string JavaAgent(const std::string& argument, const std::string& jar = JarPath()) {
  return "-javaagent:" + jar + "=" + argument;
}

/// One agent counts each pause once, and the JVM ends well.
void ExpectToCountPauses(Jvm& jvm, const ReservedPort& port) {
  const auto scrape = [&] { return Scrape(Get(port.number(), "/metrics").body); };
  WaitUntil("the first sample", [&] { return HasFirstSample(scrape()); });
  jvm.Run("Heap.gc 2");
  EXPECT_EQ(scrape().Value("jvm_gc_pause_seconds_count", {{"gc", "G1 Old Generation"}}), 2);
  EXPECT_THAT(Failures(scrape()), IsEmpty());
  EXPECT_EQ(jvm.Exit(), 0);
}

using Jar = testing::TestWithParam<Runtime>;
INSTANTIATE_ON(Jar, Runtimes({Gc::kG1}));

TEST_P(Jar, ServesAndPrintsNothing) {
  Jvm jvm(GetParam(), {.flags = {"-Xcheck:jni"}, .through_jar = true});
  EXPECT_THAT(RunCommand({CliPath(), "report", std::to_string(jvm.process().pid())}).out, HasSubstr("Workload"));
  ExpectToCountPauses(jvm, jvm.port());
  EXPECT_EQ(jvm.process().Stdout(), "reply 1: \nreply 2: \n");
  EXPECT_EQ(jvm.process().Stderr(), "");
}

TEST_P(Jar, LeavesMainItsChoicesAndOpensNothingToIt) {
  Jvm jvm(GetParam(), {.through_jar = true});
  EXPECT_EQ(jvm.Run("Bystander.chooseLogManager"), "OwnLogManager");
  jvm.Run("Bystander.preferIpv4");
  EXPECT_EQ(jvm.Run("Bystander.hasIpv6"), "false");
  EXPECT_EQ(jvm.Run("Bystander.mbeanServers"), "0");
  if (GetParam().jdk.version >= 17) {
    EXPECT_EQ(jvm.Run("Bystander.canOpenJavaLang"), "false");
  }
}

TEST_P(Jar, AttachesToARunningJvm) {
  Jvm jvm(GetParam(), {.agent = false});
  const std::string pid = std::to_string(jvm.process().pid());
  EXPECT_EQ(RunCommand({"jattach", pid, "load", "instrument", "false", JarPath() + "=" + jvm.port().address()}).status,
            0);
  ExpectToCountPauses(jvm, jvm.port());
  EXPECT_THAT(jvm.process().Stderr(), Not(HasSubstr("jvm_exporter: ")));
}

TEST_P(Jar, WorksFromTheBootClassPathToo) {
  Jvm jvm(GetParam(), {.flags = {"-Xbootclasspath/a:" + JarPath()}, .through_jar = true});
  ExpectToCountPauses(jvm, jvm.port());
}

TEST_P(Jar, LoadedAgainChangesNothing) {
  const TempDir dir;
  const ReservedPort first, other;
  const std::string copy = dir.Write("copy.jar", ReadFile(JarPath()));
  const auto library = [](const ReservedPort& port) { return "-agentpath:" + AgentPath() + "=" + port.address(); };
  // The JVM loads every -agentpath before it runs any premain.
  for (const Strings& flags :
       {Strings{JavaAgent(first.address()), JavaAgent(other.address())},
        Strings{JavaAgent(first.address()), JavaAgent(other.address(), copy)},
        Strings{library(first), JavaAgent(other.address())}, Strings{JavaAgent(other.address()), library(first)}}) {
    SCOPED_TRACE(testing::PrintToString(flags));
    Jvm jvm(GetParam(), {.flags = flags, .agent = false});
    EXPECT_FALSE(Connection(other.number()).connected());
    ExpectToCountPauses(jvm, first);
    EXPECT_EQ(jvm.process().Stderr(), kAlreadyLoaded);
  }
}

TEST_P(Jar, HasItsFirstSampleBeforeMainInASmallHeap) {
  Jvm jvm(GetParam(), {.flags = {"-Xmx16m", "-verbose:class"}, .through_jar = true});
  const std::string classes = jvm.process().Stdout();
  EXPECT_LT(classes.find("java.lang.management.MemoryUsage "), classes.find("Workload "));
  EXPECT_THAT(Failures(jvm.Scrape()), IsEmpty());
}

TEST(TheJar, IgnoresALibraryThatIsAttachedLater) {
  const ReservedPort other;
  Jvm jvm(DefaultRuntime(), {.through_jar = true});
  RunCommand({"jattach", std::to_string(jvm.process().pid()), "load", AgentPath(), "true", other.address()});
  EXPECT_THAT(jvm.process().Stderr(), testing::EndsWith(kAlreadyLoaded));
  EXPECT_FALSE(Connection(other.number()).connected());
  ExpectToCountPauses(jvm, jvm.port());
}

TEST(TheJar, ServesOnceItsFileIsMended) {
  const TempDir dir;
  const ReservedPort port;
  Jvm jvm(DefaultRuntime(), {.argument = port.address() + ":" + dir.Write("a.yaml", "listen: ["), .through_jar = true});
  EXPECT_THAT(jvm.process().Stderr(), MatchesRegex("jvm_exporter: [^\n]*a.yaml[^\n]*\n"));
  dir.Write("a.yaml", "collectors: {modules: false}");
  ExpectToCountPauses(jvm, port);
}

TEST(TheJar, KeepsEvidenceAndLastWords) {
  const TempDir dir;
  const JvmOptions options{.flags = {"-Xmx64m"},
                           .config = "collectors: {deadlocks: {period: 1s}}\nstate_dir: " + (dir / "state"),
                           .through_jar = true};
  {
    Jvm jvm(DefaultRuntime(), options);
    jvm.Run("Causes.deadlock");
    EXPECT_EQ(AwaitEvidence(jvm, "deadlock").at(0).at("class").get<std::string>().substr(0, 6), "Causes");
    jvm.Start("Causes.dieOfMemory");
    EXPECT_NE(jvm.process().Wait(), 0);
  }
  Jvm next(DefaultRuntime(), options);
  next.ScrapeUntil("how the last run ended", [](const Scrape& scrape) {
    return scrape.Has("jvm_previous_exit_info", {{"reason", "out_of_memory"}});
  });
}

TEST(TheJar, CanBeOverwrittenWhileItsJvmRuns) {
  const TempDir dir;
  const ReservedPort port;
  const std::string copy = dir.Write("with space/a.jar", ReadFile(JarPath()));
  Jvm jvm(DefaultRuntime(), {.flags = {JavaAgent(port.address(), copy)}, .agent = false});
  fs::resize_file(copy, 0);
  ExpectToCountPauses(jvm, port);
}

TEST(TheJar, OnAnotherProcessorSaysSoAndTheApplicationStarts) {
  Jvm jvm(DefaultRuntime(), {.flags = {"-Dos.arch=sparc"}, .argument = "127.0.0.1:0", .through_jar = true});
  EXPECT_EQ(jvm.Exit(), 0);
  EXPECT_EQ(jvm.process().Stderr(),
            "jvm_exporter: the jar cannot load its library: it has none for Linux on sparc (nothing is served)\n");
}

TEST(TheJar, UnderASecurityManagerNeedsAGrantAndOtherwiseSaysSo) {
  const std::vector<Runtime> runtimes = Runtimes({Gc::kG1}, {8, 11});
  if (runtimes.empty()) GTEST_SKIP() << "later JDKs warn of a SecurityManager, or have none";
  Jvm jvm(runtimes[0], {.flags = {"-Djava.security.manager"}, .argument = "127.0.0.1:0", .through_jar = true});
  EXPECT_EQ(jvm.Exit(), 0);
  EXPECT_THAT(jvm.process().Stderr(), MatchesRegex("jvm_exporter: [^\n]*access denied[^\n]*\n"));

  const std::string policy = jvm.files().Write(
      "policy", "grant codeBase \"file:" + JarPath() + "\" { permission java.security.AllPermission; };");
  const Jvm granted(runtimes[0],
                    {.flags = {"-Djava.security.manager", "-Djava.security.policy=" + policy}, .through_jar = true});
  EXPECT_THAT(Failures(granted.Scrape()), IsEmpty());
}

/// A JVM with mounts of its own, in which a copy of the jar is in one folder and java.io.tmpdir is another.
class JarAmongMounts : public testing::TestWithParam<Runtime> {
 protected:
  void SetUp() override {
    if (RunCommand({"unshare", "-rm", "true"}).status != 0) GTEST_SKIP() << "there are no mount namespaces";
  }

  /// Each string holds mount options. Every other folder that the jar might try is read-only.
  JvmOptions Options(const std::string& of_jar, const std::string& of_temp) {
    const std::string script = R"sh(
      remount() { mount --rbind "$1" "$1" && mount -o "remount,bind,$2" "$1"; }
      remount "$0" "$1"; remount "$2" "$3"; shift 3
      for folder in /tmp /var/tmp /dev/shm; do remount $folder ro; done
      cd /tmp && exec "$@")sh";
    const std::string jar = jar_.Write("a.jar", ReadFile(JarPath()));
    return {.flags = {"-Djava.io.tmpdir=" + temp_.path().string(), "-Duser.home=/tmp", JavaAgent(port_.address(), jar)},
            .agent = false,
            .launcher = {"unshare", "-rm", "sh", "-ec", script, jar_.path(), of_jar, temp_.path(), of_temp}};
  }

  [[nodiscard]] std::string Files() const {
    return RunCommand({"find", jar_.path(), temp_.path(), "-mindepth", "1", "-printf", "%f "}).out;
  }

  TempDir jar_, temp_;
  ReservedPort port_;
};
INSTANTIATE_ON(JarAmongMounts, Runtimes({Gc::kG1}, {8, 17, 25}));

TEST_P(JarAmongMounts, LoadsWithoutAWordAndLeavesNoFile) {
  for (const auto& [of_jar, of_temp] : {std::pair{"rw", "ro"}, {"rw", "noexec"}, {"ro,noexec", "rw"}}) {
    SCOPED_TRACE(std::string(of_jar) + " " + of_temp);
    Jvm jvm(GetParam(), Options(of_jar, of_temp));
    EXPECT_EQ(Files(), "a.jar ");
    ExpectToCountPauses(jvm, port_);
    EXPECT_EQ(jvm.process().Stderr(), "");
  }
}

TEST_P(JarAmongMounts, WithNowhereToUnpackAsksForTheLibraryBesideItAndTakesThat) {
  Jvm without(GetParam(), Options("ro", "noexec"));
  EXPECT_EQ(without.Exit(), 0);
  EXPECT_THAT(without.process().Stderr(), MatchesRegex("jvm_exporter: the jar cannot load its library: [^\n]*\n"));
  EXPECT_THAT(without.process().Stderr(), HasSubstr(jar_ / "libjvm_exporter.so"));
  EXPECT_EQ(Files(), "a.jar ");

  fs::copy(AgentPath(), jar_.path());
  Jvm with(GetParam(), Options("ro", "noexec"));
  ExpectToCountPauses(with, port_);
  EXPECT_EQ(with.process().Stderr(), "");
}

}  // namespace
}  // namespace jvm_exporter::test
