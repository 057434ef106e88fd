#include "hooks/openj9/extensions.h"

#include <gmock/gmock.h>

#include <latch>
#include <thread>

#include "exporter/agent/all_sources.h"
#include "hooks/openj9/compile_hooks.h"
#include "hooks/openj9/gc_threads.h"
#include "hooks/openj9/memory_categories.h"
#include "hooks/openj9/record_buffer.h"
#include "hooks/openj9/verbose_gc_source.h"
#include "hooks/source/source_spec.h"
#include "tests/support/fake_openj9.h"
#include "tests/support/scrape.h"
#include "tests/support/verbose_gc_text.h"

namespace jvm_exporter::test {
namespace {

using fake_openj9::Write;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;
using testing::ThrowsMessage;
using Clock = std::chrono::steady_clock;

constexpr const char* kPauses = "jvm_gc_pause_seconds_count";
constexpr const char* kCrossings = "jvm_memory_threshold_crossings_total";

Scrape Reading(Source& source) {
  Snapshot snapshot;
  source.Read(snapshot);
  return Scrape(snapshot);
}

class OpenJ9Extensions : public testing::Test {
 protected:
  OpenJ9Extensions() {
    table_.Allocate = [](jvmtiEnv*, jlong size, unsigned char** memory) {
      *memory = new unsigned char[size];
      ++lent_;
      return JVMTI_ERROR_NONE;
    };
    table_.Deallocate = [](jvmtiEnv*, unsigned char* memory) {
      lent_ -= memory != nullptr ? 1 : 0;
      delete[] memory;
      return JVMTI_ERROR_NONE;
    };
    fake_openj9::Install(table_, jvm_);
  }
  ~OpenJ9Extensions() override { EXPECT_EQ(lent_, 0); }

  std::unique_ptr<Source> Subscribe() {
    auto source = MakeVerboseGcSource(&jvmti_, metrics_);
    Reading(*source);
    return source;
  }

  /// Does what the memory source does, and lets the JVM run on between its reading and its report.
  void Sample(Bytes used, const std::function<void()>& meanwhile = [] {}) {
    HeapModel& heap = metrics_.heap();
    const PoolId pool = heap.AddPool("tenured", Role::kOld);
    heap.SetLimits(pool, {.max = 1000});
    heap.CatchUp();
    PoolSample sample{.epoch = heap.epoch()};
    sample.levels[pool] = Level{used, 1000};
    meanwhile();
    heap.CatchUp();
    heap.Observe(sample);
  }

  static inline int lent_ = 0;
  fake_openj9::State jvm_;
  jvmtiInterface_1_ table_{};
  jvmtiEnv jvmti_{&table_};
  JvmMetrics metrics_{{{"spike", "old", ThresholdKind::kUsage, Percent{70}}}};
};

TEST_F(OpenJ9Extensions, ReplaceTheCoreSourcesOnlyWhileOursAreOn) {
  AllSourceSettings settings = DefaultSettings(AllSources());
  EXPECT_THAT(SourcesReplacedByOpenJ9(&jvmti_, settings), ElementsAre("gc_pauses", "gc_collections", "compilation"));
  for (const std::string_view name : SourcesReplacedByOpenJ9(&jvmti_, settings))
    EXPECT_TRUE(settings.contains(name)) << name;
  settings.at("openj9_gc").enabled = false;
  EXPECT_THAT(SourcesReplacedByOpenJ9(&jvmti_, settings), ElementsAre("compilation"));
  settings.at("openj9_compilation").enabled = false;
  EXPECT_THAT(SourcesReplacedByOpenJ9(&jvmti_, settings), IsEmpty());
}

TEST_F(OpenJ9Extensions, AreLeftAloneWhereTheJvmHasNone) {
  table_.GetExtensionFunctions = [](jvmtiEnv*, jint* count, jvmtiExtensionFunctionInfo**) {
    *count = 0;
    return JVMTI_ERROR_NONE;
  };
  table_.GetExtensionEvents = [](jvmtiEnv*, jint*, jvmtiExtensionEventInfo**) { return JVMTI_ERROR_WRONG_PHASE; };
  EXPECT_THAT(SourcesReplacedByOpenJ9(&jvmti_, DefaultSettings(AllSources())), IsEmpty());
  EXPECT_EQ(MakeVerboseGcSource(&jvmti_, metrics_), nullptr);
  EXPECT_EQ(HookCompilations(&jvmti_), nullptr);
  EXPECT_EQ(ReadMemoryCategories(&jvmti_), nullptr);
  EXPECT_FALSE(Scrape(metrics_).Has("jvm_exporter_verbose_gc_malformed_stanzas_total"));
}

TEST_F(OpenJ9Extensions, SubscriberOnlyCopiesAndTheSourceParses) {
  const auto source = Subscribe();
  Write(RecordedLog("omr-gencon.xml"));
  EXPECT_EQ(metrics_.heap().epoch(), 0);
  EXPECT_EQ(Reading(*source).Value("jvm_exporter_verbose_gc_dropped_bytes_total"), 0);
  const Scrape scrape(metrics_.heap());
  EXPECT_EQ(scrape.Sum(kPauses), 13);
  EXPECT_NEAR(scrape.Sum("jvm_gc_pause_seconds_sum"), 0.034171, 1e-9);
}

TEST_F(OpenJ9Extensions, ARefusedSubscriptionIsTriedAgainAndOutlivesItsSource) {
  auto source = MakeVerboseGcSource(&jvmti_, metrics_);
  jvm_.subscribe_result = JVMTI_ERROR_NOT_AVAILABLE;
  EXPECT_THAT([&] { Reading(*source); },
              ThrowsMessage<std::runtime_error>(HasSubstr("RegisterVerboseGCSubscriber failed with JVMTI error 98")));
  jvm_.subscribe_result = JVMTI_ERROR_NONE;
  Reading(*source);
  source.reset();
  Write(GlobalPause(2, 1));
  EXPECT_EQ(Scrape(metrics_).Value("jvm_gc_collection_seconds_count"), 1);
}

TEST_F(OpenJ9Extensions, AScrapeInsideAPauseShowsItsCrossing) {
  const auto source = Subscribe();
  Sample(100);
  Write(PauseStart() + CollectionStart("global", Tenured(900)));
  EXPECT_EQ(Scrape(metrics_).Value(kCrossings), 1);
}

TEST_F(OpenJ9Extensions, ASpikeThatASampleAndTheStreamBothSawCountsOnce) {
  const auto source = Subscribe();
  Sample(800);
  Write(GlobalPause(900, 100));
  Sample(150);
  EXPECT_EQ(Scrape(metrics_).Value(kCrossings), 1);
  Sample(800, [] { Write(GlobalPause(900, 100)); });
  EXPECT_EQ(Scrape(metrics_).Value(kCrossings), 2);
  Sample(800);
  Sample(150, [] { Write(GlobalPause(900, 100)); });
  EXPECT_EQ(Scrape(metrics_).Value(kCrossings), 3);
  EXPECT_EQ(Scrape(metrics_).Value("jvm_memory_pool_max_bytes"), 1000);
}

TEST_F(OpenJ9Extensions, AFullBufferDropsAndCountsAndThenRecovers) {
  const auto source = Subscribe();
  const std::string kept = GlobalPause(2, 1) + "<exclusive-end durationms=\"1";
  Write(std::string(kVerboseGcBufferBytes - kept.size(), ' '));
  Write(kept);
  Write("lost");
  EXPECT_EQ(Reading(*source).Value("jvm_exporter_verbose_gc_dropped_bytes_total"), 4);
  // Joined to what came before the gap, this would be a pause of 19 ms.
  Write("9.000\" />\n" + GlobalPause(2, 1));
  const Scrape scrape(metrics_);
  EXPECT_EQ(scrape.Sum(kPauses), 2);
  EXPECT_EQ(scrape.Value("jvm_exporter_verbose_gc_malformed_stanzas_total"), 1);
}

TEST(RecordBuffer, DeliversWholeRecordsOrCountsThemWhileThreadsRace) {
  constexpr int kRecords = 20'000;
  RecordBuffer buffer(101);
  std::string text;
  std::latch done(2);
  const auto write = [&](std::string_view record) {
    for (int i = 0; i < kRecords; ++i) buffer.Append(record);
    done.count_down();
  };
  const std::jthread first(write, "abcdefg");
  const std::jthread second(write, "ABCDEFG");
  for (bool last = false; !last; std::this_thread::yield()) {
    last = done.try_wait();
    buffer.Drain([&](std::string_view piece) { text += piece; });
  }
  std::erase(text, RecordBuffer::kGap);
  EXPECT_EQ(text.size() + buffer.dropped_bytes(), 2 * kRecords * 7);
  for (std::size_t at = 0; at < text.size(); at += 7)
    ASSERT_THAT(text.substr(at, 7), testing::AnyOf("abcdefg", "ABCDEFG"));
}

TEST_F(OpenJ9Extensions, CompileTimeIsSummedOverThreadsThatCompileAtOnce) {
  constexpr int kThreads = 4;
  const auto source = HookCompilations(&jvmti_);
  const auto total = [&] { return Reading(*source).Value("jvm_compilation_time_seconds_total"); };
  const double before = total();
  // The hooks read the clock between ours, so the sum has exact bounds however the threads are scheduled.
  std::atomic<double> least = 0;
  std::atomic<double> most = 0;
  std::latch all_compiling(kThreads);
  std::vector<std::jthread> threads(kThreads);
  for (std::jthread& thread : threads) {
    thread = std::jthread([&] {
      fake_openj9::EndCompiling();
      const auto outer = Clock::now();
      fake_openj9::StartCompiling();
      const auto inner = Clock::now();
      all_compiling.arrive_and_wait();
      std::this_thread::sleep_for(std::chrono::milliseconds(5));
      least += Seconds(Clock::now() - inner);
      fake_openj9::EndCompiling();
      most += Seconds(Clock::now() - outer);
      fake_openj9::EndCompiling();
    });
  }
  threads.clear();
  EXPECT_GE(total() - before, least - 1e-9);
  EXPECT_LE(total() - before, most + 1e-9);
}

TEST_F(OpenJ9Extensions, MemoryCategoriesAddUpToTheTotal) {
  const auto source = ReadMemoryCategories(&jvmti_);
  const Scrape scrape = Reading(*source);
  EXPECT_THAT(scrape.ValuesOf("jvm_native_memory_category_bytes", "category"), ElementsAre("Classes", "VM"));
  EXPECT_EQ(scrape.Sum("jvm_native_memory_category_bytes"), 7000);
  EXPECT_EQ(scrape.Value("jvm_native_memory_category_allocations", {{"category", "VM"}}), 4);

  jvm_.categories[2] = {"Classes", 0, 0, 0, 0};
  EXPECT_EQ(Reading(*source).Value("jvm_native_memory_category_bytes", {{"category", "Classes"}}), 0);
  jvm_.categories.resize(1000);
  EXPECT_THAT([&] { Reading(*source); }, ThrowsMessage<std::runtime_error>(HasSubstr("GetMemoryCategories")));
}

/// A JVM with one object, whose getters are the entries of a map.
class GcThreadsBean : public OpenJ9Extensions {
 protected:
  GcThreadsBean() {
    jni_table_.GetObjectClass = [](JNIEnv*, jobject) { return jclass{}; };
    jni_table_.GetMethodID = [](JNIEnv*, jclass, const char* name, const char* signature) {
      const auto found = getters_.find(std::string(name) + signature);
      thrown_ = found == getters_.end();
      return thrown_ ? nullptr : reinterpret_cast<jmethodID>(&found->second);
    };
    jni_table_.CallLongMethodV = [](JNIEnv*, jobject, jmethodID id, va_list) { return *reinterpret_cast<jlong*>(id); };
    jni_table_.CallIntMethodV = [](JNIEnv*, jobject, jmethodID id, va_list) {
      return static_cast<jint>(*reinterpret_cast<jlong*>(id));
    };
    jni_table_.ExceptionCheck = [](JNIEnv*) { return static_cast<jboolean>(thrown_); };
    jni_table_.ExceptionOccurred = [](JNIEnv*) { return jthrowable{}; };
    jni_table_.ExceptionClear = [](JNIEnv*) { thrown_ = false; };
    jni_table_.DeleteLocalRef = [](JNIEnv*, jobject) {};
    table_.GetClassSignature = [](jvmtiEnv* jvmti, jclass, char** signature, char**) {
      const std::string_view name = "Ljava/lang/NoSuchMethodError;";
      *signature = fake_openj9::Lend(jvmti, std::vector(name.begin(), name.end() + 1));
      return JVMTI_ERROR_NONE;
    };
    getters_ = {{"getCurrentGCThreads()I", 3}, {"getMaximumGCThreads()I", 8}};
  }

  static inline std::map<std::string, jlong> getters_;
  static inline bool thrown_ = false;
  JNINativeInterface_ jni_table_{};
  JNIEnv env_{&jni_table_};
  Jni jni_{&env_, &jvmti_};
  _jobject bean_;
};

TEST_F(GcThreadsBean, GivesCpuTimeThatNeverFalls) {
  getters_.insert({{"getGCMainThreadCpuUsed()J", 1500}, {"getGCWorkerThreadsCpuUsed()J", 4000}});
  const auto source = ReadGcThreads(jni_, &bean_);
  const Scrape scrape = Reading(*source);
  EXPECT_EQ(scrape.Value("jvm_gc_thread_cpu_seconds_total", {{"role", "main"}}), 1.5);
  EXPECT_EQ(scrape.Value("jvm_gc_threads_current"), 3);
  EXPECT_EQ(scrape.Value("jvm_gc_threads_max"), 8);
  for (const auto& [by_jvm, shown] : {std::pair(4000, 4.0), {1000, 4.0}, {1500, 4.5}}) {
    getters_["getGCWorkerThreadsCpuUsed()J"] = by_jvm;
    EXPECT_EQ(Reading(*source).Value("jvm_gc_thread_cpu_seconds_total", {{"role", "worker"}}), shown);
  }
}

TEST_F(GcThreadsBean, IsLeftOutIfItLacksAnyGetter) {
  getters_.insert({{"getGCMainThreadCpuUsed()J", 1500}, {"getGCWorkerThreadsCpuUsed()J", 4000}});
  const auto all = getters_;
  for (const auto& [missing, value] : all) {
    getters_ = all;
    getters_.erase(missing);
    EXPECT_EQ(ReadGcThreads(jni_, &bean_), nullptr) << missing;
  }
}

TEST_F(GcThreadsBean, FallsBackToTheOldNamesAndThenToNothing) {
  EXPECT_EQ(ReadGcThreads(jni_, &bean_), nullptr);
  getters_.insert({{"getGCMasterThreadCpuUsed()J", 250}, {"getGCSlaveThreadsCpuUsed()J", 500}});
  EXPECT_EQ(Reading(*ReadGcThreads(jni_, &bean_)).Sum("jvm_gc_thread_cpu_seconds_total"), 0.75);
}

}  // namespace
}  // namespace jvm_exporter::test
