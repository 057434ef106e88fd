// Loading the agent into a JVM that is running, and loading it twice.

#include <gmock/gmock.h>

#include "tests/support/faults.h"

namespace jvm_exporter::test {
namespace {

using testing::Contains;
using testing::HasSubstr;
using testing::IsEmpty;
using testing::Pair;

constexpr const char* kAlreadyLoaded =
    "jvm_exporter: already loaded in this JVM, so this second load and its argument are ignored\n";

Finished Jattach(Jvm& jvm, const std::string& argument) {
  return RunCommand({"jattach", std::to_string(jvm.process().pid()), "load", AgentPath(), "true", argument});
}

/// Starts a JVM that collects twice, and has `attach` load the agent with the argument that it is given.
void ExpectToWorkOnceAttached(const Runtime& runtime, const std::function<void(Jvm&, const std::string&)>& attach) {
  Jvm jvm(runtime, {.agent = false});
  jvm.Run("Heap.gc 2");
  const std::string file = jvm.files().Write("config.yaml", "thresholds: [{name: spike, pool: old, above: 32MiB}]");
  attach(jvm, jvm.port().address() + ":" + file);
  EXPECT_THAT(Failures(jvm.FirstSample()), IsEmpty());

  jvm.Run("Heap.spike 40 3");
  const Labels full = {{"gc", "G1 Old Generation"}};
  const Scrape scrape = jvm.ScrapeUntil(
      "the JVM's own count", [&](const Scrape& s) { return s.Value("jvm_gc_collection_seconds_count", full) == 5; });
  EXPECT_EQ(scrape.Value("jvm_gc_pause_seconds_count", full), 3);
  EXPECT_EQ(scrape.Value("jvm_memory_threshold_crossings_total"), 3);
  EXPECT_EQ(jvm.Exit(), 0);
  EXPECT_THAT(jvm.process().Stderr(), testing::Not(HasSubstr("jvm_exporter: ")));
}

class Attach : public testing::TestWithParam<Runtime> {};
INSTANTIATE_ON(Attach, Runtimes({Gc::kG1}));

TEST_P(Attach, WithJattach) {
  ExpectToWorkOnceAttached(GetParam(), [](Jvm& jvm, const std::string& argument) {
    const Finished jattach = Jattach(jvm, argument);
    EXPECT_EQ(jattach.status, 0) << jattach.out << jattach.err;
  });
}

// JDK 8's jcmd has no such command.
class AttachWithJcmd : public testing::TestWithParam<Runtime> {};
INSTANTIATE_ON(AttachWithJcmd, Runtimes({Gc::kG1}, {11, 17, 21, 25}));

TEST_P(AttachWithJcmd, Works) {
  ExpectToWorkOnceAttached(GetParam(), [](Jvm& jvm, const std::string& argument) {
    EXPECT_THAT(jvm.Jcmd({"JVMTI.agent_load", AgentPath(), argument}), HasSubstr("return code: 0"));
  });
}

TEST(AttachAgain, AfterABadArgumentWorks) {
  Jvm jvm(DefaultRuntime(), {.agent = false});
  EXPECT_NE(Jattach(jvm, jvm.files() / "missing.yaml").status, 0);
  EXPECT_THAT(jvm.process().Stderr(), HasSubstr("missing.yaml"));
  EXPECT_EQ(Jattach(jvm, jvm.port().address()).status, 0);
  EXPECT_THAT(Failures(jvm.FirstSample()), IsEmpty());
}

TEST(AttachToANearlyFullHeap, InitialisesNoClassUntilThereIsRoom) {
  Jvm jvm(DefaultRuntime(Gc::kSerial), {.flags = {"-Xmx32m", "-verbose:class"}, .agent = false});
  jvm.Run("Heap.retain 27");
  EXPECT_EQ(Jattach(jvm, jvm.port().address()).status, 0);
  const Scrape full = jvm.FirstSample();
  EXPECT_THAT(Failures(full), Contains(Pair("memory", "the heap is too full to start this collector")));
  EXPECT_GT(full.Value("jvm_classes_loaded_total"), 300);
  EXPECT_EQ(jvm.process().Stdout().find("ManagementFactory"), std::string::npos);

  jvm.Run("Heap.release");
  jvm.Run("Heap.gc 1");
  EXPECT_LT(Recovered(jvm).Value("jvm_memory_used_bytes", {{"area", "heap"}}), 8 * kMiB);
  EXPECT_NE(jvm.process().Stdout().find("ManagementFactory"), std::string::npos);
  EXPECT_THAT(jvm.process().Stderr(), testing::Not(HasSubstr("jvm_exporter: ")));
}

TEST(LoadingTwice, WarnsAndChangesNothing) {
  const ReservedPort other;
  Jvm jvm(DefaultRuntime(), {.environment = {"_JAVA_OPTIONS=-agentpath:" + AgentPath() + "=" + other.address()}});
  EXPECT_THAT(jvm.process().Stderr(), testing::EndsWith(kAlreadyLoaded));
  EXPECT_EQ(Jattach(jvm, other.address()).status, 0);
  EXPECT_THAT(jvm.process().Stderr(), HasSubstr(std::string(kAlreadyLoaded) + kAlreadyLoaded));

  EXPECT_FALSE(Connection(other.number()).connected());
  jvm.Run("Heap.gc 2");
  EXPECT_EQ(jvm.Scrape().Value("jvm_gc_pause_seconds_count", {{"gc", "G1 Old Generation"}}), 2);
  EXPECT_EQ(jvm.Exit(), 0);
}

}  // namespace
}  // namespace jvm_exporter::test
