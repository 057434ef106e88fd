#include <gmock/gmock.h>

#include <filesystem>

#include "tests/support/gc_log.h"
#include "tests/support/incidents.h"
#include "tests/support/receiver.h"
#include "tests/support/wait.h"

namespace jvm_exporter::test {
namespace {

namespace fs = std::filesystem;
using testing::HasSubstr;

constexpr const char* kLoader = "/lib/ld-musl-x86_64.so.1";

TEST(MuslLoader, FindsAllThatTheLibraryNeeds) {
  if (!fs::exists(kLoader)) GTEST_SKIP() << "there is no musl for x86-64";
  const Finished listed = RunCommand({kLoader, "--list", AgentPath()});
  EXPECT_EQ(listed.status, 0);
  EXPECT_EQ(listed.err, "");
}

/// Only conda-forge's JDKs, which are built for an old glibc, need as little as tests/agents/glibc_for_the_jdk.cc has.
std::vector<Runtime> PortableRuntimes() {
  std::vector<Runtime> all = Runtimes({Gc::kG1}, {17, 25});
  std::erase_if(all, [](const Runtime& one) {
    return !fs::exists(kLoader) || fs::canonical(one.jdk.home).string().starts_with("/usr/");
  });
  return all;
}

class Musl : public testing::TestWithParam<Runtime> {
 protected:
  [[nodiscard]] JvmOptions UnderMusl(JvmOptions options) const {
    const std::string shim = folder_ / "ld-linux-x86-64.so.2";
    fs::copy_file(TestAgentPath("glibc_for_the_jdk"), shim, fs::copy_options::skip_existing);
    options.launcher = {kLoader, "--preload", shim};
    const fs::path java = fs::canonical(GetParam().jdk.Tool("java"));
    options.environment.push_back("LD_LIBRARY_PATH=" + (java.parent_path().parent_path() / "lib/server").string() +
                                  ":" + folder_.path().string());
    return options;
  }

  TempDir folder_;
};
INSTANTIATE_ON(Musl, PortableRuntimes());

TEST_P(Musl, RunsTheLibraryAndTheJarWithRulesEvidenceLastWordsAndPushes) {
  for (const bool through_jar : {false, true}) {
    const Receiver receiver;
    Jvm jvm(GetParam(),
            UnderMusl({.config = "rules: [{pattern: '(?i)APP<type=(\\w+)><>Value', name: app_$1}]\nstate_dir: " +
                                 folder_ / "state" + "\npush: {url: 'http://" + receiver.address() + "'}",
                       .through_jar = through_jar,
                       .gc_log = true}));
    const std::string maps = ReadFile("/proc/" + std::to_string(jvm.process().pid()) + "/maps");
    ASSERT_THAT(maps, testing::AllOf(HasSubstr("musl"), testing::Not(HasSubstr("/libc.so.6"))));
    jvm.Run("Beans.constant One 42");
    jvm.Run("Heap.churn 500");
    jvm.Run("Causes.deadlock");
    EXPECT_THAT(AwaitEvidence(jvm, "deadlock").dump(), HasSubstr("Causes"));
    const Scrape scrape = jvm.ScrapeUntil("the bean", [](const Scrape& one) { return one.Sum("app_One") == 42; });
    EXPECT_EQ(scrape.Sum("jvm_gc_pause_seconds_count"), ParseGcLog(jvm.GcLogText()).size());
    EXPECT_FALSE(scrape.Has("jvm_exporter_collector_failure_info"));
    EXPECT_EQ(scrape.Has("jvm_previous_exit_info", {{"reason", "exit"}}), through_jar);
    EXPECT_TRUE(Scrape(receiver.Await(1)[0].body).Has("jvm_memory_used_bytes"));
    jvm.Start("Workload.exit 0");
    EXPECT_EQ(jvm.Exit(), 0);
    EXPECT_EQ(jvm.process().Stderr(), "");
  }
}

TEST_P(Musl, CatchesItsExceptions) {
  const std::string file = folder_.Write("bad.yaml", "listen: [1,\nlabels: {a: ");
  Jvm jvm(GetParam(), UnderMusl({.argument = "127.0.0.1:0:" + file}));
  EXPECT_EQ(jvm.Exit(), 0);
  EXPECT_THAT(jvm.process().Stderr(), testing::MatchesRegex("jvm_exporter: [^\n]*bad.yaml[^\n]*\n"));
}

}  // namespace
}  // namespace jvm_exporter::test
