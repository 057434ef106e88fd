#include "metrics/heap/heap_model.h"

#include <gmock/gmock.h>

#include <thread>

#include "metrics/catalog/gc.h"
#include "metrics/heap/threshold_warnings.h"
#include "tests/support/scrape.h"

namespace jvm_exporter {
namespace {

using namespace std::chrono_literals;
using test::Scrape;

/// A young pool of 100 bytes and an old one of 1,000, with a threshold of each kind at half of the old one.
class ReplayedHeap : public testing::Test {
 protected:
  ReplayedHeap() {
    heap_.SetLimits(young_, {0, 100});
    heap_.SetLimits(old_, {0, 1'000});
  }

  struct Used {
    Bytes young, old;
  };

  [[nodiscard]] PoolLevels Levels(Used used) const {
    PoolLevels levels;
    levels[young_] = Level{used.young, 100};
    levels[old_] = Level{used.old, used.old + 7};
    return levels;
  }

  void Collect(Reach reach, Used before, Used after, std::chrono::nanoseconds duration = 1ms) {
    heap_.BeginPause(Levels(before), now_);
    heap_.EndPause({.collector = gc_, .reach = reach, .duration = duration, .end = now_, .after = Levels(after)});
  }

  [[nodiscard]] double Value(const std::string& name, const test::Labels& labels = {}) const {
    return Scrape(heap_).Value(name, labels);
  }
  [[nodiscard]] double OfOld(const std::string& name) const { return Value(name, {{"pool", "tenured"}}); }
  [[nodiscard]] double Crossings(const char* kind) const {
    return Value("jvm_memory_threshold_crossings_total", {{"kind", kind}});
  }

  WallTime now_ = std::chrono::system_clock::now();
  HeapModel heap_{{{"spike", "old", ThresholdKind::kUsage, Percent{50}},
                   {"leak", "tenured", ThresholdKind::kCollectionUsage, Bytes{500}}}};
  PoolId young_ = heap_.AddPool("eden", Role::kYoung);
  PoolId old_ = heap_.AddPool("tenured", Role::kOld);
  CollectorId gc_ = heap_.AddCollector("gc", true);
};

TEST_F(ReplayedHeap, ShowsACrossingBeforeItsPauseEnds) {
  heap_.BeginPause(Levels({0, 900}), now_);
  EXPECT_EQ(Crossings("usage"), 1);
  EXPECT_EQ(OfOld("jvm_memory_pool_used_bytes"), 900);
}

TEST_F(ReplayedHeap, KeepsThePeakWithWhatWasCommittedThen) {
  Collect(Reach::kFull, {0, 900}, {0, 10});
  heap_.Observe(PoolSample{.epoch = heap_.epoch(), .time = now_, .levels = Levels({0, 20})});
  EXPECT_EQ(OfOld("jvm_memory_pool_peak_used_bytes"), 900);
  EXPECT_EQ(OfOld("jvm_memory_pool_peak_committed_bytes"), 907);
  EXPECT_EQ(OfOld("jvm_memory_pool_peak_max_bytes"), 1'000);
  EXPECT_EQ(OfOld("jvm_memory_pool_used_bytes"), 20);
}

TEST_F(ReplayedHeap, ForgetsARecentPeakAfterTwoMinutes) {
  now_ -= 2min;
  Collect(Reach::kFull, {0, 900}, {0, 10}, 5s);
  EXPECT_EQ(OfOld("jvm_memory_pool_recent_peak_used_bytes"), 10);
  EXPECT_EQ(Value("jvm_gc_recent_longest_pause_seconds"), 0);
}

TEST(RecentMax, LastsFromOneToTwoMinutesHoweverOftenItIsRead) {
  const WallTime minute(std::chrono::minutes(29'000'000));
  RecentMax recent;
  recent.Observe(9, minute + 59s);
  recent.Observe(3, minute + 61s);
  EXPECT_EQ(recent.Get(minute + 119s), 9);
  EXPECT_EQ(recent.Get(minute + 119s), 9);
  EXPECT_EQ(recent.Get(minute + 120s), 3);
  recent.Observe(1, minute + 121s);
  EXPECT_EQ(recent.Get(minute + 180s), 1);
}

TEST_F(ReplayedHeap, IgnoresASampleThatAPauseOvertook) {
  const PoolSample stale{.epoch = heap_.epoch(), .time = now_, .levels = Levels({0, 900})};
  Collect(Reach::kFull, {0, 900}, {0, 10});
  heap_.Observe(stale);
  EXPECT_EQ(Crossings("usage"), 1);
  EXPECT_EQ(OfOld("jvm_memory_pool_used_bytes"), 10);
}

TEST_F(ReplayedHeap, TestsCollectionUsageOnlyAfterACollectionOfThatPool) {
  Collect(Reach::kYoung, {100, 800}, {0, 900});
  Collect(Reach::kNone, {0, 900}, {0, 900});
  EXPECT_EQ(Crossings("collection_usage"), 0);
  EXPECT_FALSE(Scrape(heap_).Has("jvm_gc_live_data_bytes"));

  heap_.Observe(CycleEnd{.collector = gc_, .epoch = heap_.epoch(), .time = now_, .after = Levels({0, 600})});
  EXPECT_EQ(Crossings("collection_usage"), 1);
  EXPECT_EQ(Value("jvm_gc_live_data_bytes"), 600);
  EXPECT_EQ(Value("jvm_gc_pause_seconds_count"), 2);
}

TEST_F(ReplayedHeap, TestsARemarkAgainstTheLowestUsageSinceTheLastOne) {
  Collect(Reach::kYoung, {100, 0}, {0, 5});
  Collect(Reach::kRemark, {0, 900}, {0, 890});
  EXPECT_FALSE(Scrape(heap_).Has("jvm_gc_live_data_bytes"));

  Collect(Reach::kYoung, {100, 890}, {0, 400});
  Collect(Reach::kRemark, {0, 900}, {0, 890});
  EXPECT_EQ(Value("jvm_gc_live_data_bytes"), 400);
  EXPECT_EQ(Crossings("collection_usage"), 0);

  // What was lowest before a full collection says nothing after it.
  Collect(Reach::kYoung, {100, 890}, {0, 450});
  Collect(Reach::kFull, {0, 990}, {0, 700});
  Collect(Reach::kRemark, {0, 900}, {0, 890});
  EXPECT_EQ(Value("jvm_gc_live_data_bytes"), 700);
  EXPECT_EQ(Crossings("collection_usage"), 1);
  EXPECT_EQ(Value("jvm_memory_threshold_exceeded", {{"kind", "collection_usage"}}), 1);
}

TEST_F(ReplayedHeap, LowersLiveDataAndRearmsWhenAPauseSeesLess) {
  Collect(Reach::kFull, {0, 990}, {0, 700});
  Collect(Reach::kYoung, {100, 700}, {0, 300});
  EXPECT_EQ(Value("jvm_gc_live_data_bytes"), 300);
  EXPECT_EQ(Value("jvm_memory_threshold_exceeded", {{"kind", "collection_usage"}}), 0);
  heap_.Observe(PoolSample{.epoch = heap_.epoch(), .time = now_, .levels = Levels({0, 200})});
  EXPECT_EQ(Value("jvm_gc_live_data_bytes"), 200);
}

TEST_F(ReplayedHeap, TestsUsageButNotWhatWasLeftOnAnAllocationInsideThePause) {
  heap_.BeginPause(Levels({0, 900}), now_);
  heap_.EndPause({.reach = Reach::kFull, .after = Levels({0, 100}), .served = {{old_, {900, 900}}}});
  EXPECT_EQ(Crossings("usage"), 2);
  EXPECT_EQ(Crossings("collection_usage"), 0);
  EXPECT_EQ(Value("jvm_gc_freed_bytes_total"), 800);
  EXPECT_EQ(OfOld("jvm_memory_pool_used_bytes"), 900);
}

TEST_F(ReplayedHeap, GivesUpExactnessForGoodOnlyWhereALimitWasInDoubt) {
  heap_.SetExactness(old_, {true, true});
  heap_.Doubt(old_, 501, 900);
  heap_.Doubt(old_, 0, 500);
  EXPECT_EQ(Scrape(heap_).Sum("jvm_memory_threshold_exact"), 2);
  heap_.Doubt(old_, 500, 501);
  heap_.SetLimits(old_, {0, 2'000});
  EXPECT_EQ(Value("jvm_memory_threshold_exact", {{"kind", "usage"}}), 0);
  EXPECT_EQ(Value("jvm_memory_threshold_exact", {{"kind", "collection_usage"}}), 1);
}

TEST_F(ReplayedHeap, LeavesALimitWithinASamplesMarginToThePauses) {
  heap_.SetSampleMargin({.too_low = 50});
  Collect(Reach::kYoung, {100, 400}, {0, 510});
  heap_.Observe(PoolSample{.epoch = heap_.epoch(), .time = now_, .levels = Levels({0, 470})});
  Collect(Reach::kYoung, {100, 510}, {0, 520});
  EXPECT_EQ(Crossings("usage"), 1);
}

TEST_F(ReplayedHeap, AccountsForEveryByte) {
  Collect(Reach::kYoung, {100, 0}, {10, 30});
  Collect(Reach::kYoung, {90, 230}, {0, 250});
  Collect(Reach::kFull, {5, 250}, {0, 40});
  EXPECT_EQ(Value("jvm_gc_allocated_bytes_total"), 100 + 280 + 5);
  EXPECT_EQ(Value("jvm_gc_promoted_bytes_total"), 30 + 20);
  EXPECT_EQ(Value("jvm_gc_freed_bytes_total"), 385 - 40);
  EXPECT_EQ(OfOld("jvm_memory_pool_allocated_bytes_total"), 250);
}

TEST_F(ReplayedHeap, DoesNotCountAsFreedWhatAPauseAdded) {
  Collect(Reach::kYoung, {100, 0}, {10, 120});
  EXPECT_EQ(Value("jvm_gc_freed_bytes_total"), 0);
  Collect(Reach::kYoung, {10, 120}, {0, 120});
  EXPECT_EQ(Value("jvm_gc_freed_bytes_total"), 0);
  Collect(Reach::kFull, {0, 120}, {0, 40});
  EXPECT_EQ(Value("jvm_gc_allocated_bytes_total"), 100);
  EXPECT_EQ(Value("jvm_gc_freed_bytes_total"), 100 - 40);
}

TEST_F(ReplayedHeap, AccountsForACleanupThatCalledNoHook) {
  constexpr Bytes kMany = 50'000'000;
  Collect(Reach::kRemark, {0, kMany}, {0, kMany});
  Collect(Reach::kYoung, {100, 0}, {0, 0});
  EXPECT_EQ(Value("jvm_gc_allocated_bytes_total"), kMany + 100);
  EXPECT_EQ(Value("jvm_gc_freed_bytes_total"), kMany + 100);
}

TEST_F(ReplayedHeap, PutsAPauseInTheFirstBucketThatHoldsIt) {
  for (const auto duration : {100us, 101us, 61'000'000us}) Collect(Reach::kNone, {}, {}, duration);
  Snapshot snapshot;
  heap_.AddTo(snapshot);
  const auto buckets = snapshot.Find(family::kGcPause)[0].histogram.bucket;
  ASSERT_EQ(buckets.size(), 19);
  EXPECT_EQ(buckets[0].cumulative_count, 1);
  EXPECT_EQ(buckets[1].cumulative_count, 2);
  EXPECT_EQ(buckets[17].upper_bound, 60);
  EXPECT_EQ(buckets[17].cumulative_count, 2);
  EXPECT_EQ(buckets[18].cumulative_count, 3);
}

TEST_F(ReplayedHeap, HidesAPoolThatCouldNotBeReadUntilItIs) {
  PoolSample sample{.time = now_, .levels = Levels({1, 2})};
  heap_.Observe(sample);
  sample.levels[old_].reset();
  sample.unreadable[old_] = true;
  heap_.Observe(sample);
  EXPECT_THAT(Scrape(heap_).ValuesOf("jvm_memory_pool_used_bytes", "pool"), testing::ElementsAre("eden"));
  Collect(Reach::kYoung, {1, 2}, {0, 3});
  EXPECT_EQ(OfOld("jvm_memory_pool_used_bytes"), 3);
}

TEST_F(ReplayedHeap, TestsALaggingLevelWithoutShowingItAsCurrent) {
  heap_.Observe(PoolSample{.time = now_, .lagging = Levels({0, 600})});
  EXPECT_FALSE(Scrape(heap_).Has("jvm_memory_pool_used_bytes"));
  EXPECT_EQ(OfOld("jvm_memory_pool_last_pause_used_bytes"), 600);
  EXPECT_EQ(Crossings("usage"), 1);
}

TEST_F(ReplayedHeap, ShowsAWithdrawnPoolAgainOnlyOnceAPauseHasSeenIt) {
  Collect(Reach::kFull, {0, 900}, {0, 700});
  heap_.Observe(
      PoolSample{.epoch = heap_.epoch(), .time = now_, .levels = Levels({0, 800}), .collected = Levels({0, 701})});
  heap_.Withdraw(old_);
  EXPECT_FALSE(Scrape(heap_).Has("jvm_memory_pool_used_bytes", {{"pool", "tenured"}}));
  EXPECT_THAT(Scrape(heap_).ValuesOf("jvm_memory_threshold_exceeded", "kind"),
              testing::ElementsAre("collection_usage"));
  EXPECT_EQ(OfOld("jvm_memory_pool_collection_used_bytes"), 700);
  Collect(Reach::kYoung, {1, 800}, {0, 801});
  EXPECT_EQ(OfOld("jvm_memory_pool_used_bytes"), 801);
  EXPECT_EQ(Value("jvm_memory_threshold_exceeded", {{"kind", "usage"}}), 1);
  EXPECT_EQ(Crossings("usage"), 1);
}

TEST_F(ReplayedHeap, NeverLetsTheJvmsCountUndercutItsOwn) {
  Collect(Reach::kYoung, {100, 0}, {0, 0});
  heap_.SetAllocated(90);
  EXPECT_EQ(Value("jvm_gc_allocated_bytes_total"), 100);
}

TEST_F(ReplayedHeap, ShowsNoAllocatedBytesWhileTheJvmsCountCannotBeRead) {
  heap_.SetAllocated(90);
  heap_.WithdrawAllocated();
  EXPECT_FALSE(Scrape(heap_).Has("jvm_gc_allocated_bytes_total"));
  heap_.SetAllocated(95);
  EXPECT_EQ(Value("jvm_gc_allocated_bytes_total"), 95);
}

TEST_F(ReplayedHeap, LosesNoCrossingWhileOtherThresholdsComeAndGo) {
  constexpr int kReloads = 300;
  const ThresholdSpec kept = heap_.threshold_specs().at(0);
  std::atomic<int> reloads = 0;
  const std::jthread reloader([&] {
    for (; reloads < kReloads; ++reloads) {
      heap_.SetThresholds({{"other", "old", ThresholdKind::kCollectionUsage, Bytes{reloads}}, kept});
      EXPECT_TRUE(Scrape(heap_).Has("jvm_memory_threshold_crossings_total", {{"threshold", "other"}}));
    }
  });
  int spikes = 0;
  for (; reloads < kReloads; ++spikes) Collect(Reach::kFull, {0, 900}, {0, 10});
  EXPECT_EQ(Crossings("usage"), spikes);
}

TEST(DefaultThresholds, KeepTheirCountsWhenTheyAreWrittenOut) {
  HeapModel heap(DefaultThresholds());
  PoolSample sample;
  const PoolId metaspace = heap.AddPool("Metaspace", Role::kMetaspace);
  heap.SetLimits(metaspace, {0, 100});
  sample.levels[metaspace] = Level{95, 95};
  heap.Observe(sample);
  heap.SetThresholds({{"metaspace", "metaspace", ThresholdKind::kUsage, Percent{90}}});
  EXPECT_EQ(Scrape(heap).Value("jvm_memory_threshold_crossings_total"), 1);
}

TEST(DefaultThresholds, TakeAShareOfTheWholeHeapThatTheOldPoolCanReach) {
  const ThresholdSpec old_after_gc = DefaultThresholds().at(0);
  EXPECT_EQ(old_after_gc.LimitFor(1'000, {1'000}), 850);
  EXPECT_EQ(old_after_gc.LimitFor(900, {1'000}), 850);
  EXPECT_EQ(old_after_gc.LimitFor(700, {1'000}), 686);
  EXPECT_EQ(old_after_gc.LimitFor(1'000, {.max = 1'000, .keeps_garbage = true}), 900);
  ThresholdSpec written_out = old_after_gc;
  written_out.is_default = false;
  EXPECT_EQ(written_out.LimitFor(700, {1'000}), 595);
}

TEST(DefaultThresholds, AreLeftOutInSilenceWhereTheyDoNotApply) {
  for (const Freeing freeing : {Freeing::kInPauses, Freeing::kNever}) {
    HeapModel heap(DefaultThresholds());
    heap.SetFreeing(freeing);
    heap.SetLimits(heap.AddPool("only", Role::kOld), {0, 1'000});
    heap.SetLimits(heap.AddPool("Metaspace", Role::kMetaspace), {0, kUndefined});
    const Scrape scrape(heap);
    EXPECT_EQ(scrape.Value("jvm_memory_threshold_bytes"), freeing == Freeing::kNever ? 900 : 850);
    EXPECT_THAT(ThresholdWarnings(heap), testing::IsEmpty());
  }
}

}  // namespace
}  // namespace jvm_exporter
