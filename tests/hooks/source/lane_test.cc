#include "hooks/source/lane.h"

#include <gmock/gmock.h>

#include "exporter/agent/all_sources.h"
#include "hooks/source/function_source.h"
#include "metrics/catalog/runtime.h"
#include "tests/support/scrape.h"

namespace jvm_exporter::test {
namespace {

/// Counts up from its option `start`. A negative one cannot be made.
std::unique_ptr<Source> MakeCounter(const SourceContext& context) {
  const auto start = context.settings.Get<std::int64_t>("start");
  if (start < 0) throw std::runtime_error("no start");
  return SourceOf([count = start](Snapshot& out) mutable { out.Add(family::kSafepoints, {}, ++count); });
}

std::unique_ptr<Source> MakeNothing(const SourceContext& /*context*/) { return nullptr; }

class NativeLane : public testing::Test {
 protected:
  /// A second after the last.
  Scrape Tick(bool enabled, std::int64_t start, bool in_full = true) {
    const AllSourceSettings settings = {{"counter", {enabled, {{"start", start}}}}};
    now_ += std::chrono::seconds(1);
    needed_ = lane_.Tick(std::make_shared<AllSourceSettings>(settings), now_, in_full, [this] { ++settled_; });
    return Scrape(metrics_);
  }

  JvmMetrics metrics_{{}};
  Latch death_;
  Lane lane_{"lane",
             {{.name = "counter", .way = {Needs::kAGlance, MakeNothing}, .otherwise = {Needs::kKernel, MakeCounter}}},
             {metrics_, nullptr, death_}};
  int settled_ = 0;
  Lane::Clock::time_point now_, needed_;
};

TEST_F(NativeLane, MakesASourceAnewOnlyWhenItsSettingsChange) {
  EXPECT_EQ(Tick(true, 10).Value("jvm_safepoints_total"), 11);
  EXPECT_EQ(Tick(true, 10).Value("jvm_safepoints_total"), 12);
  EXPECT_EQ(Tick(true, 20).Value("jvm_safepoints_total"), 21);
  const Scrape off = Tick(false, 20);
  EXPECT_FALSE(off.Has("jvm_safepoints_total"));
  EXPECT_THAT(off.ValuesOf("jvm_exporter_collector_success", "collector"), testing::ElementsAre("lane"));
  EXPECT_EQ(Tick(true, 20).Value("jvm_safepoints_total"), 21);
  EXPECT_EQ(settled_, 5);
}

TEST_F(NativeLane, DoesNotLeaveAMendedSourceToItsBackoff) {
  for (int i = 0; i < 20; ++i)
    EXPECT_TRUE(Tick(true, -1).Has("jvm_exporter_collector_failure_info", {{"reason", "no start"}}));
  EXPECT_EQ(Tick(true, 0).Value("jvm_safepoints_total"), 1);
}

TEST_F(NativeLane, AtRestReadsOnlyInAFullTurnButGoesOnTryingToStart) {
  Tick(true, -1, false);
  EXPECT_EQ(needed_, now_ + std::chrono::seconds(1));
  EXPECT_EQ(Tick(true, 0, false).Value("jvm_safepoints_total"), 1);
  EXPECT_EQ(needed_, Lane::Clock::time_point::max());
  EXPECT_EQ(Tick(true, 0, false).Value("jvm_safepoints_total"), 1);
  EXPECT_EQ(Tick(true, 0, true).Value("jvm_safepoints_total"), 2);
}

TEST(AllSources, AreOnTheLaneOfWhatTheyNeed) {
  for (const SourceSpec& source : AllSources()) {
    for (const Way& way : {source.way, source.otherwise}) {
      if (way.needs == Needs::kKernel) {
        EXPECT_FALSE(source.calls_jvm()) << source.name << " would stop with the JVM";
      } else if (way.needs == Needs::kJvm || way.needs == Needs::kJavaHeap) {
        EXPECT_TRUE(way.calls_jvm()) << source.name;
      }
    }
  }
}

}  // namespace
}  // namespace jvm_exporter::test
