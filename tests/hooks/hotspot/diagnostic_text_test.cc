#include "hooks/hotspot/diagnostic_text.h"

#include <gmock/gmock.h>

#include "hooks/hotspot/struggle.h"
#include "tests/support/scrape.h"
#include "tests/support/temp_dir.h"

namespace jvm_exporter::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::ThrowsMessage;

std::string Captured(const std::string& name, int jdk) {
  return ReadFile(SOURCE_DIR "/tests/hooks/hotspot/captured/" + name + "-" + std::to_string(jdk) + ".txt");
}

template <typename Add, typename... Top>
Scrape Parse(Add add, const std::string& text, Top... top) {
  Snapshot out;
  add(text, top..., out);
  return Scrape(out);
}

TEST(DiagnosticText, ReadsTheCodeCacheOfEachJdkThatHasTheCommand) {
  struct Case {
    int jdk;
    double used_kib, blobs, methods, adapters;
  };
  for (const Case& want :
       {Case{11, 1022, 305, 71, 148}, {17, 1032, 284, 4, 195}, {21, 1218, 303, 4, 206}, {25, 1267, 309, 7, 208}}) {
    SCOPED_TRACE(want.jdk);
    const Scrape scrape = Parse(AddCodeCache, Captured("codecache", want.jdk));
    EXPECT_THAT(
        scrape.ValuesOf("jvm_code_cache_free_bytes", "pool"),
        ElementsAre("CodeHeap 'non-nmethods'", "CodeHeap 'non-profiled nmethods'", "CodeHeap 'profiled nmethods'"));
    EXPECT_EQ(scrape.Sum("jvm_code_cache_reserved_bytes"), 240 << 20);
    EXPECT_EQ(scrape.Value("jvm_code_cache_used_bytes", {{"pool", "CodeHeap 'non-nmethods'"}}), want.used_kib * 1024);
    EXPECT_EQ(scrape.Value("jvm_code_cache_blobs"), want.blobs);
    EXPECT_EQ(scrape.Value("jvm_code_cache_methods"), want.methods);
    EXPECT_EQ(scrape.Value("jvm_code_cache_adapters"), want.adapters);
    EXPECT_EQ(scrape.Value("jvm_code_cache_full_total"), 0);
    EXPECT_EQ(scrape.Value("jvm_compilation_stops_total"), 0);
    EXPECT_EQ(scrape.Value("jvm_compilation_enabled"), 1);
  }
}

TEST(DiagnosticText, ReadsACodeCacheThatIsOneHeapOrIsFull) {
  const Scrape single = Parse(AddCodeCache, Captured("codecache-unsegmented", 25));
  EXPECT_EQ(single.Value("jvm_code_cache_free_bytes", {{"pool", "CodeCache"}}), 47935 * 1024);
  const Scrape full = Parse(AddCodeCache, Captured("codecache-full", 17));
  EXPECT_EQ(full.Value("jvm_code_cache_full_total"), 1);
  EXPECT_EQ(full.Value("jvm_compilation_enabled"), 0);
}

TEST(DiagnosticText, ReadsNativeMemoryOfEachJdk) {
  for (const auto& [jdk, total] :
       {std::pair{8, 84703 * 1024}, {11, 81569356}, {17, 94310338}, {21, 95727301}, {25, 96556285}}) {
    SCOPED_TRACE(jdk);
    const Scrape scrape = Parse(AddNativeMemory, Captured("native_memory", jdk));
    EXPECT_EQ(scrape.Value("jvm_native_memory_committed_bytes", {{"pool", "Total"}}), total);
    EXPECT_EQ(scrape.Value("jvm_native_memory_reserved_bytes", {{"pool", "Java Heap"}}), 128 << 20);
    EXPECT_TRUE(scrape.Has("jvm_native_memory_reserved_bytes", {{"pool", "Native Memory Tracking"}}));
    // The categories add up to the total, so none is missed and no detail is taken for one.
    EXPECT_NEAR(scrape.Sum("jvm_native_memory_committed_bytes") - total, total, 8192);
  }
}

TEST(DiagnosticText, ReadsClassLoadersOfEachJdkWithTheirHiddenClasses) {
  struct Case {
    int jdk;
    double boot_classes, classes, bytes;
  };
  for (const Case& want : {Case{8, 655, 657, 4743168},
                           {11, 578, 580, 4598784},
                           {17, 588, 590, 558208},
                           {21, 634, 636, 4465664},
                           {25, 716, 718, 4462592}}) {
    SCOPED_TRACE(want.jdk);
    const Scrape scrape = Parse(AddClassLoaders, Captured("classloader_stats", want.jdk), 1);
    EXPECT_THAT(scrape.ValuesOf("jvm_class_loader_classes", "type"), ElementsAre("boot", "other"));
    EXPECT_EQ(scrape.Value("jvm_class_loader_classes", {{"type", "boot"}}), want.boot_classes);
    EXPECT_EQ(scrape.Sum("jvm_class_loader_classes"), want.classes);
    EXPECT_EQ(scrape.Sum("jvm_class_loader_metaspace_bytes"), want.bytes);
    EXPECT_EQ(scrape.Sum("jvm_class_loaders"), 3);
  }
}

TEST(DiagnosticText, ReadsTheHistogramOfEachJdk) {
  for (const auto& [jdk, bytes] : {std::pair{8, 5267960}, {11, 5340624}, {17, 5575568}, {21, 5593296}, {25, 5626864}}) {
    const Scrape scrape = Parse(AddClassHistogram, Captured("class_histogram", jdk), 3);
    EXPECT_EQ(scrape.Value("jvm_class_instance_bytes", {{"class", "[B"}}), bytes) << jdk;
    EXPECT_EQ(scrape.Select("jvm_class_instances").size(), 4) << jdk;
  }
}

TEST(DiagnosticText, RanksEachFamilyByItselfAndMergesClassesOfOneName) {
  const std::string text =
      "   1:   1   900  [B (java.base@17)\n   2:   2   800  other\n   3:  30   480  A$$Lambda/0x0001 (app)\n"
      "   4:  40   320  a \"b\"\n   5:  20   320  A$$Lambda/0x0002 (app)\nTotal  93  2820\n";
  const Scrape scrape = Parse(AddClassHistogram, text, 2);
  EXPECT_THAT(scrape.ValuesOf("jvm_class_instances", "class"), ElementsAre("A$$Lambda", "a \"b\"", "other"));
  EXPECT_THAT(scrape.ValuesOf("jvm_class_instance_bytes", "class"), ElementsAre("A$$Lambda", "[B", "other"));
  EXPECT_EQ(scrape.Value("jvm_class_instances", {{"class", "A$$Lambda"}}), 50);
  EXPECT_EQ(scrape.Value("jvm_class_instance_bytes", {{"class", "other"}}), 1120);
}

TEST(DiagnosticText, RefusesOtherText) {
  const auto unknown = ThrowsMessage<std::runtime_error>(HasSubstr("is in an unknown format"));
  EXPECT_THAT([] { Parse(AddCodeCache, Captured("native_memory", 17)); }, unknown);
  EXPECT_THAT([] { Parse(AddNativeMemory, Captured("codecache", 17)); }, unknown);
  EXPECT_THAT([] { Parse(AddClassLoaders, Captured("class_histogram", 17), 5); }, unknown);
  EXPECT_THAT([] { Parse(AddClassHistogram, "", 5); }, unknown);
  EXPECT_THAT([] { Parse(AddNativeMemory, "Native memory tracking has been shutdown\n"); },
              ThrowsMessage<std::runtime_error>(HasSubstr("has been shutdown")));
}

TEST(StruggleCheck, RefusesAJvmThatPausesMuchOrIsNearlyFull) {
  using std::chrono::seconds;
  HeapModel heap({});
  const PoolId old = heap.AddPool("old", Role::kOld);
  heap.SetLimits(HeapModel::kHeap, {0, 1000});
  heap.SetLimits(old, {0, 1000});
  const auto collect = [&, gc = heap.AddCollector("full", true)](seconds duration, Bytes left) {
    Pause pause{.collector = gc, .reach = Reach::kFull, .duration = duration};
    pause.after[old] = Level{left, 1000};
    heap.BeginPause({}, {});
    heap.EndPause(pause);
  };
  StruggleCheck::Clock::time_point now;
  StruggleCheck check(heap, now);
  const auto a_while_later = [&] { check.RequireHealthy(now += seconds(100)); };
  collect(seconds(11), 500);
  EXPECT_THAT(a_while_later, ThrowsMessage<std::runtime_error>(HasSubstr("GC pauses")));
  collect(seconds(9), 860);
  EXPECT_THAT(a_while_later, ThrowsMessage<std::runtime_error>(HasSubstr("live data")));
  collect(seconds(9), 840);
  EXPECT_NO_THROW(a_while_later());
}

}  // namespace
}  // namespace jvm_exporter::test
