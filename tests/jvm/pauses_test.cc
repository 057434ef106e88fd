#include <gmock/gmock.h>

#include <algorithm>
#include <cmath>
#include <nlohmann/json.hpp>

#include "tests/support/gc_log.h"
#include "tests/support/jvm.h"
#include "tests/support/wait.h"

namespace jvm_exporter::test {
namespace {

using Kind = LoggedPause::Kind;
using nlohmann::json;
using testing::HasSubstr;

std::vector<json> Events(const Jvm& jvm, const std::string& having) {
  std::vector<json> events;
  const json reply = json::parse(Get(jvm.port().number(), "/events").body);
  for (const json& event : reply["events"]) {
    if (event.contains(having)) events.push_back(event);
  }
  return events;
}

std::string ExpectedCollector(const Runtime& runtime, Kind kind) {
  const auto pick = [&](const char* young, const char* full, const char* phase) {
    return kind == Kind::kYoung ? young : kind == Kind::kFull ? full : phase;
  };
  switch (runtime.gc) {
    case Gc::kSerial:
      return pick("Copy", "MarkSweepCompact", "");
    case Gc::kParallel:
      return pick("PS Scavenge", "PS MarkSweep", "");
    case Gc::kG1:
      return pick("G1 Young Generation", "G1 Old Generation", "G1 Concurrent GC");
    case Gc::kCms:
      return pick("ParNew", "ConcurrentMarkSweep", "ConcurrentMarkSweep");
    case Gc::kZgc:
      return runtime.jdk.version == 11 ? "ZGC" : "ZGC Pauses";
    case Gc::kGenerationalZgc:
      return kind == Kind::kMinorPhase ? "ZGC Minor Pauses" : "ZGC Major Pauses";
    default:
      return "Shenandoah Pauses";
  }
}

/// The log's pauses as JVMTI can see them: JDK 8 tells of no G1 Cleanup, and before JDK 25 the collectors with two
/// generations can make a young and a full collection in one pause. `ours` only says where that happened.
std::vector<LoggedPause> AsJvmtiSeesThem(const Runtime& runtime, std::vector<LoggedPause> logged,
                                         const std::vector<json>& ours) {
  std::erase_if(logged, [](const LoggedPause& pause) { return pause.line.starts_with("[GC cleanup"); });
  if (runtime.jdk.version > 21 ||
      (runtime.gc != Gc::kSerial && runtime.gc != Gc::kParallel && runtime.gc != Gc::kCms)) {
    return logged;
  }
  for (std::size_t i = 0; i + 1 < logged.size() && i < ours.size(); ++i) {
    if (ours[i]["gc"] != ExpectedCollector(runtime, Kind::kFull)) continue;
    if (logged[i].kind != Kind::kYoung || logged[i + 1].kind != Kind::kFull) continue;
    logged[i + 1].seconds += logged[i].seconds;
    logged.erase(logged.begin() + static_cast<std::ptrdiff_t>(i));
  }
  return logged;
}

void ExpectCause(const LoggedPause& logged, const std::string& cause) {
  const bool names_a_cause = logged.kind == Kind::kYoung || logged.kind == Kind::kFull;
  EXPECT_NE(cause, "other") << logged.line;
  if (cause == "Concurrent Mode Failure") {
    EXPECT_THAT(logged.line, testing::ContainsRegex("Full.*Allocation Failure"));
  } else if (cause == "Allocation Failure (Degenerated or Full)") {
    EXPECT_THAT(logged.line, testing::ContainsRegex("Pause (Degenerated|Full)"));
  } else if (cause.starts_with("CMS ")) {
    EXPECT_THAT(logged.line, HasSubstr(cause == "CMS Initial Mark" ? "Initial Mark" : "Remark"));
  } else if (names_a_cause && logged.line.find("(Ergonomics)") == std::string::npos) {
    EXPECT_THAT(logged.line, HasSubstr("(" + cause + ")"));
  }
}

using Pauses = testing::TestWithParam<Runtime>;

TEST_P(Pauses, MatchTheGcLogOneByOne) {
  Jvm jvm(GetParam(), {.gc_log = true});
  jvm.Run("Heap.serve 300 30 1");
  jvm.Run("Heap.release");
  jvm.Run("Heap.gc 2");

  std::vector<json> ours;
  std::vector<LoggedPause> logged;
  Scrape scrape{std::string()};
  // A concurrent cycle may still be under way.
  WaitUntil("as many pauses as the log has", [&] {
    ours = Events(jvm, "pause_seconds");
    scrape = jvm.Scrape();
    logged = AsJvmtiSeesThem(GetParam(), ParseGcLog(jvm.GcLogText()), ours);
    return ours.size() == logged.size() && scrape.Sum("jvm_gc_pause_seconds_count") == static_cast<double>(ours.size());
  });
  ASSERT_GE(ours.size(), 5);

  std::map<Labels, double> seconds;
  std::vector<double> excess;
  for (std::size_t i = 0; i < ours.size(); ++i) {
    // Generational ZGC, in its MXBeans too, books a pause for the old generation to a minor cycle that is running.
    if (ours[i]["gc"] != "ZGC Minor Pauses" || logged[i].line.find(" O: ") == std::string::npos) {
      EXPECT_EQ(ours[i]["gc"], ExpectedCollector(GetParam(), logged[i].kind)) << logged[i].line;
    }
    ExpectCause(logged[i], ours[i]["cause"]);
    const double pause = ours[i]["pause_seconds"];
    seconds[{{"gc", ours[i]["gc"]}}] += pause;
    seconds[{{"gc", ours[i]["gc"]}, {"cause", ours[i]["cause"]}}] += pause;
    excess.push_back(std::abs(pause - logged[i].seconds) - 0.1 * logged[i].seconds);
  }
  for (const auto& [labels, sum] : seconds) {
    const char* name = labels.contains("cause") ? "jvm_gc_cause_pause_seconds_total" : "jvm_gc_pause_seconds_sum";
    EXPECT_NEAR(scrape.Value(name, labels), sum, 1e-6);
  }
  // Our clock readings and the log's are a few instructions apart, and the kernel can preempt the thread between them.
  // So it is the median pause that must agree, to 10% and half a millisecond.
  std::ranges::sort(excess);
  EXPECT_LT(excess[excess.size() / 2], 0.0005);
  EXPECT_GT(scrape.Sum("jvm_gc_recent_longest_pause_seconds"), 0);
}

INSTANTIATE_ON(Pauses, CollectingRuntimes());

std::string CycleCollector(const Runtime& runtime) {
  if (runtime.gc == Gc::kCms) return "ConcurrentMarkSweep";
  if (runtime.gc == Gc::kGenerationalZgc) return "ZGC Major Cycles";
  if (runtime.gc == Gc::kZgc) return runtime.jdk.version == 11 ? "ZGC" : "ZGC Cycles";
  return "Shenandoah Cycles";
}

using ConcurrentCycle = testing::TestWithParam<Runtime>;

TEST_P(ConcurrentCycle, IsOneCollectionThatEndsAfterItsPauses) {
  const bool is_cms = GetParam().gc == Gc::kCms;
  const std::string cycles = CycleCollector(GetParam());
  // The heap is large, so that only System.gc() starts a cycle.
  Jvm jvm(GetParam(), {.flags = {"-Xmx1g", "-XX:+ExplicitGCInvokesConcurrent", "-XX:MaxTenuringThreshold=0"},
                       .config = "thresholds: [{name: t, pool: heap, kind: collection_usage, above: 40m}]"});
  const auto after_cycle = [&](int count) {
    jvm.Run("Heap.gc 1");
    jvm.ScrapeUntil("the cycle's end", [&](const Scrape& scrape) {
      return scrape.Sum("jvm_gc_collection_seconds_count", {{"gc", cycles}}) == count;
    });
    return jvm.Scrape();
  };

  jvm.Run("Heap.retain 50");
  EXPECT_EQ(after_cycle(1).Value("jvm_memory_threshold_crossings_total"), 1);
  jvm.Run("Heap.release");
  // No pause sees this memory go.
  const Scrape scrape = after_cycle(2);
  EXPECT_EQ(scrape.Value("jvm_memory_threshold_exceeded"), 0);
  EXPECT_EQ(scrape.Value("jvm_memory_threshold_crossings_total"), 1);
  EXPECT_EQ(scrape.Value("jvm_memory_threshold_exact"), 0);
  EXPECT_LT(scrape.Value("jvm_gc_live_data_bytes"), 30 * kMiB);
  EXPECT_EQ(scrape.Value("jvm_gc_compactions_total"), 0);
  if (is_cms) {
    EXPECT_EQ(scrape.Value("jvm_gc_pause_seconds_count", {{"gc", cycles}}), 4);
  } else if (cycles != "ZGC") {
    EXPECT_FALSE(scrape.Has("jvm_gc_pause_seconds_count", {{"gc", cycles}}));
  }
}

INSTANTIATE_ON(ConcurrentCycle,
               Runtimes({Gc::kCms, Gc::kZgc, Gc::kGenerationalZgc, Gc::kShenandoah, Gc::kGenerationalShenandoah}));

using OutrunCycle = testing::TestWithParam<Runtime>;

TEST_P(OutrunCycle, HasItsOwnCause) {
  const bool is_cms = GetParam().gc == Gc::kCms;
  // Neither is allowed to start a concurrent cycle in time.
  Strings flags = is_cms ? Strings{"-XX:CMSInitiatingOccupancyFraction=100", "-XX:+UseCMSInitiatingOccupancyOnly"}
                         : Strings{"-XX:+UnlockDiagnosticVMOptions", "-XX:ShenandoahGCMode=passive"};
  flags.emplace_back("-Xmx128m");
  Jvm jvm(GetParam(), {.flags = flags, .gc_log = true});
  jvm.Run("Heap.serve 400 40 0");

  const auto logged = std::ranges::count_if(ParseGcLog(jvm.GcLogText()), [](const LoggedPause& pause) {
    return pause.kind == Kind::kFull || pause.line.find("Degenerated") != std::string::npos;
  });
  const char* cause = is_cms ? "Concurrent Mode Failure" : "Allocation Failure (Degenerated or Full)";
  const Scrape scrape = jvm.Scrape();
  EXPECT_GT(logged, 0);
  EXPECT_EQ(scrape.Value("jvm_gc_cause_pauses_total", {{"cause", cause}}), logged);
  EXPECT_GE(scrape.Value("jvm_gc_allocation_failures_total"), logged);
}

INSTANTIATE_ON(OutrunCycle, Runtimes({Gc::kCms, Gc::kShenandoah}));

TEST(EventRoute, TellsOfACrossingBeforeTheCollectionThatEndedIt) {
  Jvm jvm(DefaultRuntime(), {.config = "thresholds: [{name: spike, pool: old, above: 50m}]"});
  jvm.Run("Heap.spike 60 1");

  const std::vector<json> crossings = Events(jvm, "threshold");
  ASSERT_EQ(crossings.size(), 1);
  EXPECT_EQ(crossings[0]["pool"], "G1 Old Gen");
  const json last = Events(jvm, "pause_seconds").back();
  EXPECT_EQ(last["cause"], "System.gc()");
  EXPECT_GT(last["heap_before_bytes"], 60 * kMiB);
  EXPECT_LT(last["heap_after_bytes"], 10 * kMiB);
  EXPECT_LT(crossings[0]["sequence"], last["sequence"]);
}

}  // namespace
}  // namespace jvm_exporter::test
