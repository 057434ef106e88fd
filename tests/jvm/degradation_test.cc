// A JVM that lacks what the exporter would like to read costs precision, with a stated reason, and nothing else.

#include <gmock/gmock.h>

#include "tests/support/faults.h"

namespace jvm_exporter::test {
namespace {

using testing::AllOf;
using testing::Contains;
using testing::Each;
using testing::HasSubstr;
using testing::IsEmpty;
using testing::Not;
using testing::Pair;
using testing::StartsWith;

constexpr const char* kSpikeThreshold = "thresholds: [{name: spike, pool: old, above: 32MiB}]\n";
/// Sends a spike of 40 MiB straight to the old pool.
constexpr const char* kSmallEden = "-Xmn32m";

Labels Tenured() { return {{"pool", "Tenured Gen"}}; }

/// Whatever else is lost, pauses are counted, the old pool is right, and the application is told in at most one line.
Scrape ExpectTheEssentials(Jvm& jvm) {
  const double pauses = jvm.Scrape().Sum("jvm_gc_pause_seconds_count");
  jvm.Run("Heap.retain 8");
  jvm.Run("Heap.gc 2");
  const Scrape scrape = jvm.FreshScrape();
  EXPECT_EQ(scrape.Sum("jvm_gc_pause_seconds_count"), pauses + 2);
  EXPECT_NEAR(scrape.Value("jvm_memory_pool_used_bytes", Tenured()), 10 * kMiB, 2 * kMiB);
  EXPECT_GT(scrape.Value("jvm_threads_current"), 1);
  EXPECT_GT(scrape.Value("jvm_classes_loaded_total"), 300);
  EXPECT_EQ(jvm.Exit(), 0);
  EXPECT_LE(std::ranges::count(jvm.process().Stderr(), '\n'), 1) << jvm.process().Stderr();
  return scrape;
}

class Degraded : public testing::TestWithParam<Runtime> {};
INSTANTIATE_ON(Degraded, Runtimes({Gc::kSerial}));

TEST_P(Degraded, WithoutPerfDataPausesHaveNoNameButCrossingsStayExact) {
  Jvm jvm(GetParam(), {.flags = {"-XX:-UsePerfData", kSmallEden}, .config = kSpikeThreshold});
  jvm.Run("Heap.spike 40 3");
  const Scrape scrape = ExpectTheEssentials(jvm);
  EXPECT_EQ(scrape.Value("jvm_memory_threshold_crossings_total"), 3);
  EXPECT_EQ(scrape.Value("jvm_memory_threshold_exact"), 1);
  EXPECT_EQ(scrape.ValuesOf("jvm_gc_pause_seconds_count", "gc"), std::set<std::string>{"unknown"});
  EXPECT_FALSE(scrape.Has("jvm_safepoints_total"));
  EXPECT_THAT(Failures(scrape), AllOf(Not(IsEmpty()), Each(Pair(testing::_, HasSubstr("-XX:-UsePerfData")))));
  EXPECT_THAT(jvm.process().Stderr(), AllOf(StartsWith("jvm_exporter: "), HasSubstr("-XX:-UsePerfData")));
}

TEST_P(Degraded, WithoutSharedMemoryNothingIsLost) {
  const Jvm plain(GetParam());
  Jvm jvm(GetParam(), {.flags = {"-XX:+PerfDisableSharedMem"}});
  const auto collectors = [](const Jvm& of) {
    return of.Scrape().ValuesOf("jvm_exporter_collector_success", "collector");
  };
  EXPECT_EQ(collectors(jvm), collectors(plain));
  EXPECT_THAT(Failures(jvm.Scrape()), IsEmpty());
  jvm.Run("Heap.gc 2");
  EXPECT_EQ(jvm.Scrape().Value("jvm_gc_pause_seconds_count", {{"gc", "MarkSweepCompact"}}), 2);
  EXPECT_GE(jvm.Scrape().Value("jvm_safepoints_total"), 2);
  EXPECT_EQ(jvm.process().Stderr(), "");
}

TEST_P(Degraded, WithAnUnknownFieldThePoolIsSampled) {
  Jvm jvm(GetParam(), {.flags = {TestAgent("vm_structs_agent", "rename=*Space::_top")}, .config = kSpikeThreshold});
  const Scrape scrape = ExpectTheEssentials(jvm);
  EXPECT_EQ(scrape.Value("jvm_memory_threshold_exact"), 0);
  EXPECT_THAT(Failures(scrape), Contains(Pair("pool_probes", HasSubstr("no field ContiguousSpace::_top"))));
  EXPECT_THAT(jvm.process().Stderr(), HasSubstr("no field ContiguousSpace::_top"));
}

TEST(UnknownJvm, WithNoFieldThatWeKnow) {
  Jvm jvm(DefaultRuntime(Gc::kSerial),
          {.flags = {TestAgent("vm_structs_agent", "rename=*")}, .config = kSpikeThreshold});
  const Scrape scrape = ExpectTheEssentials(jvm);
  EXPECT_EQ(scrape.Value("jvm_memory_threshold_exact"), 0);
  EXPECT_THAT(Failures(scrape), Contains(Pair("safepoints", HasSubstr("does not say where its PerfData is"))));
}

// The first is a number that is read, and the second a pointer on the way to it.
TEST(UnknownJvm, WithAFieldAtAWrongOffset) {
  for (const std::string field : {"ContiguousSpace::_top", "*Generation::_the_space"}) {
    SCOPED_TRACE(field);
    Jvm jvm(DefaultRuntime(Gc::kSerial),
            {.flags = {TestAgent("vm_structs_agent", "shift=" + field)}, .config = kSpikeThreshold});
    jvm.Run("Heap.gc 1");
    jvm.ScrapeUntil("the probe to be caught", [](const Scrape& s) { return Failures(s).contains("pool_probes"); });
    const Scrape scrape = ExpectTheEssentials(jvm);
    EXPECT_THAT(Failures(scrape), Contains(Pair("pool_probes", HasSubstr("disagrees with the JVM"))));
    EXPECT_EQ(scrape.Value("jvm_memory_threshold_exact"), 0);
    EXPECT_EQ(scrape.Value("jvm_memory_threshold_crossings_total"), 0);
    EXPECT_LT(scrape.Value("jvm_memory_pool_peak_used_bytes", Tenured()), 12 * kMiB);
  }
}

class BadAddress : public testing::TestWithParam<Runtime> {};
INSTANTIATE_ON(BadAddress, Spread({{8, Gc::kParallel}, {17, Gc::kG1}, {21, Gc::kShenandoah}, {25, Gc::kSerial}}));

// A shifted pointer is whatever lies beside it, and is followed.
TEST_P(BadAddress, InAnyFieldCostsOnlyWhatIsReadThroughIt) {
  for (const std::string fault : {"wild=*", "shift=*", "wild=Universe::*", "wild=*Heap::*", "shift=*Heap::*",
                                  "wild=*Flag::_addr", "shift=*Flag::_name", "shift=PerfMemory::_capacity"}) {
    SCOPED_TRACE(fault);
    Jvm jvm(GetParam(),
            {.flags = {TestAgent("vm_structs_agent", fault)},
             .config = kSpikeThreshold + std::string("collectors: {vm_flags: {names: [ErrorFile, UseTLAB]}}")});
    jvm.Run("Heap.gc 2");
    const Scrape scrape = jvm.ScrapeUntil("a heap that is in use", [](const Scrape& s) {
      return s.Value("jvm_memory_used_bytes", {{"area", "heap"}}) > 0;
    });
    EXPECT_GE(scrape.Sum("jvm_gc_pause_seconds_count"), 2);
    if (fault == "wild=*" || fault == "wild=Universe::*") {
      EXPECT_EQ(scrape.Value("jvm_memory_threshold_exact"), 0);
      EXPECT_FALSE(scrape.Has("jvm_gc_regions"));
    }
    EXPECT_EQ(jvm.Exit(), 0);
  }
}

void ExpectToManageWithJavaBase(const Runtime& runtime, Strings flags) {
  flags.emplace_back(kSmallEden);
  Jvm jvm(runtime, {.flags = flags, .config = kSpikeThreshold});
  jvm.Run("Heap.spike 40 3");
  const Scrape scrape = ExpectTheEssentials(jvm);
  EXPECT_EQ(scrape.Value("jvm_memory_threshold_crossings_total"), 3);
  EXPECT_GE(scrape.Value("jvm_gc_collection_seconds_count", {{"gc", "MarkSweepCompact"}}), 5);
  EXPECT_THAT(Failures(scrape), AllOf(Not(IsEmpty()), Each(Pair(testing::_, HasSubstr("no java.management module")))));
  EXPECT_THAT(jvm.process().Stderr(), HasSubstr("no java.management module"));
}

class JavaBaseAlone : public testing::TestWithParam<Runtime> {};
INSTANTIATE_ON(JavaBaseAlone, Runtimes({Gc::kSerial}, {11, 21, 25}));

TEST_P(JavaBaseAlone, HasPoolsAndPausesFromPerfData) {
  ExpectToManageWithJavaBase(GetParam(), {"--limit-modules=java.base"});
}

// The same in a real image, which takes seconds to make.
class Jlinked : public testing::TestWithParam<Runtime> {};
INSTANTIATE_ON(Jlinked, Runtimes({Gc::kSerial}, {17}));

TEST_P(Jlinked, HasPoolsAndPausesFromPerfData) {
  const TempDir files;
  Runtime runtime = GetParam();
  const Finished jlink = RunCommand({runtime.jdk.Tool("jlink"), "-J-XX:TieredStopAtLevel=1", "-J-XX:+UseSerialGC",
                                     "--add-modules=java.base", "--output=" + (files / "image")});
  ASSERT_EQ(jlink.status, 0) << jlink.out << jlink.err;
  runtime.jdk.home = files / "image";
  ExpectToManageWithJavaBase(runtime, {});
}

TEST(APoolThatThrows, IsAloneInBeingMissingAndOnlyWhileItThrows) {
  const TempDir faults;
  Jvm jvm(DefaultRuntime(), {.flags = {TestAgent("pool_fault_agent", faults.path())}});
  const auto pools = [](const Scrape& scrape) { return scrape.ValuesOf("jvm_memory_pool_used_bytes", "pool"); };
  const std::set<std::string> all = pools(jvm.Scrape());
  std::set<std::string> others = all;
  ASSERT_EQ(others.erase("Metaspace"), 1U);

  faults.Write("internal_error", "");
  const Scrape during = jvm.FreshScrape();
  EXPECT_EQ(pools(during), others);
  EXPECT_THAT(Failures(during), IsEmpty());
  std::filesystem::remove(faults / "internal_error");
  jvm.ScrapeUntil("the pool to be back", [&](const Scrape& scrape) { return pools(scrape) == all; });
  EXPECT_EQ(jvm.process().Stderr(), "");
}

}  // namespace
}  // namespace jvm_exporter::test
