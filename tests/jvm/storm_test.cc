// What must hold in a storm of collections: of the numbers that scrapes see, and of the hooks that make them.

#include <gmock/gmock.h>

#include <cstdlib>
#include <sstream>

#include "tests/support/faults.h"
#include "tests/support/wait.h"

namespace jvm_exporter::test {
namespace {

using testing::Contains;
using testing::ElementsAre;
using testing::Ge;
using testing::Key;
using testing::Pair;

/// Each spike of the workloads crosses all three, so that the hooks have everything to do.
constexpr const char* kThresholds = R"(
thresholds:
  - {name: old, pool: old, above: 16MiB}
  - {name: heap, pool: heap, above: 16MiB}
  - {name: left, pool: old, kind: collection_usage, above: 1KiB}
)";

/// Checks one scraper's scrapes against each other.
class Witness {
 public:
  void Check(const Scrape& scrape) {
    for (const Series& series : scrape.all()) {
      if (!OnlyRises(series.name, scrape.text())) continue;
      double& highest = highest_[{series.name, series.labels}];
      EXPECT_GE(series.value, highest) << series.name << testing::PrintToString(series.labels);
      highest = series.value;
    }
    for (Series count : scrape.Select("jvm_gc_pause_seconds_count")) {
      count.labels["le"] = "+Inf";
      EXPECT_EQ(scrape.Value("jvm_gc_pause_seconds_bucket", count.labels), count.value);
    }
    pauses = scrape.Sum("jvm_gc_pause_seconds_count");
    ++scrapes;
  }

  std::atomic<int> scrapes = 0;
  std::atomic<double> pauses = 0;

 private:
  static bool OnlyRises(const std::string& name, const std::string& text) {
    if (name.ends_with("_total") || name.ends_with("_bucket")) return true;
    return (name.ends_with("_count") || name.ends_with("_sum")) &&
           text.find("# TYPE " + name + " ") == std::string::npos;
  }

  std::map<std::pair<std::string, Labels>, double> highest_;
};

class Storm : public testing::TestWithParam<Runtime> {};
INSTANTIATE_ON(Storm, Spread({{8, Gc::kCms}, {17, Gc::kG1}, {21, Gc::kParallel}, {25, Gc::kGenerationalZgc}}));

TEST_P(Storm, NoCounterGoesDownAndHistogramsAreWhole) {
  Jvm jvm(GetParam(), {.flags = {"-Xmx64m", "-XX:TieredStopAtLevel=1"}, .config = kThresholds});
  const std::uint16_t port = jvm.port().number();
  jvm.Start("Storm.rage");
  std::array<Witness, 3> witnesses;
  {
    const Load load(witnesses.size(), [&](int thread) {
      const HttpReply reply = Get(port, "/metrics");
      EXPECT_EQ(reply.status, 200);
      witnesses.at(thread).Check(Scrape(reply.body));
      EXPECT_EQ(Get(port, "/events", "Accept-Encoding: gzip\r\n").status, 200);
      std::this_thread::sleep_for(std::chrono::milliseconds(20));
    });
    // Sources and thresholds come and go under the hooks and the scrapes.
    jvm.files().Write("config.yaml", kThresholds + std::string("  - {name: late, pool: heap, above: 16MiB}\n"
                                                               "collectors: {buffer_pools: false, process: false}"));
    jvm.ScrapeUntil("the edit", [](const Scrape& scrape) {
      return scrape.Sum("jvm_memory_threshold_crossings_total", {{"threshold", "late"}}) > 0 &&
             !scrape.Has("process_cpu_seconds_total");
    });
    jvm.FreshScrape("sampler");
    // A sanitized scrape costs many times as much, and the server allows them all a fifth of a core.
    const int enough = std::getenv("JVM_EXPORTER_PRELOAD") != nullptr ? 10 : 30;
    WaitUntil("enough scrapes and pauses", [&] {
      return HasFailure() ||
             std::ranges::all_of(witnesses, [&](const Witness& w) { return w.scrapes >= enough && w.pauses >= 100; });
    });
  }
  jvm.Start("");
  jvm.Finish();
  EXPECT_GT(jvm.Scrape().Sum("jvm_memory_threshold_crossings_total"), 0);
  EXPECT_EQ(jvm.Exit(), 0);
  EXPECT_EQ(jvm.process().Stderr(), "");
}

/// The calls to the C library that were made in GC hooks, by function. `accomplice` is an agent to audit as well.
std::map<std::string, int> CallsInHooks(const Runtime& runtime, const std::string& accomplice = "") {
  JvmOptions options{
      .flags = {"-Xmx64m", "-Xint", TestAgent("hook_audit", "open")},
      .config = kThresholds,
      .environment = {"LD_PRELOAD=" + TestLibrary("hook_audit"), "_JAVA_OPTIONS=" + TestAgent("hook_audit", "close")}};
  if (!accomplice.empty()) options.flags.push_back(TestAgent("hook_audit", accomplice));
  Jvm jvm(runtime, options);
  jvm.Run("Heap.churn 40");
  jvm.Run("Heap.spike 20 3");
  EXPECT_EQ(jvm.Exit(), 0);

  std::map<std::string, int> calls;
  std::istringstream report(jvm.process().Stderr());
  for (std::string line; std::getline(report, line);) {
    std::string tag, function;
    int count = 0;
    if (std::istringstream(line) >> tag >> function >> count && tag == "audit:") calls[function] = count;
  }
  return calls;
}

class GcHooks : public testing::TestWithParam<Runtime> {};
INSTANTIATE_ON(GcHooks, Spread({{8, Gc::kCms},
                                {8, Gc::kParallel},
                                {11, Gc::kZgc},
                                {17, Gc::kG1},
                                {21, Gc::kShenandoah},
                                {25, Gc::kSerial},
                                {25, Gc::kGenerationalZgc}}));

TEST_P(GcHooks, NeitherAllocateNorLock) {
  EXPECT_THAT(CallsInHooks(GetParam()), ElementsAre(Pair("clock_gettime", Ge(6))));
}

TEST(TheAuditOfHooks, CatchesOneThatAllocatesOrLocks) {
  EXPECT_THAT(CallsInHooks(DefaultRuntime(), "allocate"), Contains(Key("malloc")));
  EXPECT_THAT(CallsInHooks(DefaultRuntime(), "lock"), Contains(Key("pthread_mutex_lock")));
}

}  // namespace
}  // namespace jvm_exporter::test
