// When evidence is gathered, and whom it blames, on made-up histories.

#include <gmock/gmock.h>

#include "hooks/evidence/leak_ranking.h"
#include "hooks/evidence/leak_schedule.h"
#include "hooks/evidence/thread_inquiry.h"
#include "hooks/management/wait_graph.h"

namespace jvm_exporter::test {
namespace {

using testing::ElementsAre;
using testing::IsEmpty;

constexpr Bytes kMib = 1 << 20;

/// For how many of those seconds a window is open, if the heap holds `held(second)`.
int OpenSeconds(int seconds, const std::function<double(int)>& held, bool in_a_storm = false) {
  LeakSchedule schedule;
  int open = 0;
  for (int second = 0; second < seconds; ++second) {
    const LeakSchedule::Clock::time_point now{std::chrono::seconds(second)};
    open += schedule.IsOpen({held(second), held(second), in_a_storm, in_a_storm}, now) ? 1 : 0;
  }
  return open;
}

TEST(LeakSchedule, OpensNoWindowBelowItsMarkAndAShortOneForAWarmUpAboveIt) {
  EXPECT_EQ(OpenSeconds(86'400, [](int second) { return std::min(second / 100.0, 0.64); }), 0);
  EXPECT_EQ(OpenSeconds(86'400, [](int second) { return second < 10 ? 0.1 : 0.68; }), 20);
}

TEST(LeakSchedule, IsOpenUnderAMinuteAnHourForOldGarbageThatComesAndGoes) {
  EXPECT_LT(OpenSeconds(86'400, [](int second) { return 0.3 + second % 100 / 200.0; }), 24 * 60);
}

TEST(LeakSchedule, FollowsASlowLeakAndIsOpenATenthOfTheTimeInAnEndlessStorm) {
  EXPECT_GT(OpenSeconds(1'500, [](int second) { return 0.65 + second / 24'000.0; }), 240);
  EXPECT_NEAR(OpenSeconds(86'400, [](int) { return 0.99; }, true), 8'640, 400);
}

TEST(LeakSchedule, OpensBeforeACollectionWhereEverythingSurvives) {
  LeakSchedule schedule;
  const LeakSchedule::Clock::time_point now;
  EXPECT_FALSE(schedule.IsOpen({.used = 0.3, .held = 0.3}, now));
  EXPECT_TRUE(schedule.IsOpen({.used = 0.7, .held = 0.3}, now));
}

TEST(LeakSchedule, IsCalmUpToWhereItWouldOpen) {
  LeakSchedule schedule;
  const LeakSchedule::Clock::time_point now;
  // Half of what was allocated has survived, which only the last figure shows.
  EXPECT_FALSE(schedule.IsOpen({.used = 0.4, .held = 0.4, .before = 0.8}, now));
  EXPECT_NEAR(schedule.calm().used, 0.9, 1e-9);
  EXPECT_NEAR(schedule.calm().held, 0.42, 1e-9);
  EXPECT_FALSE(schedule.IsOpen({.used = 0.89, .held = 0.4}, now));
  EXPECT_TRUE(schedule.IsOpen({.used = 0.91, .held = 0.4}, now));
}

class Ranking : public testing::Test {
 protected:
  /// Ten samples a second, of those that were born between two times and are still alive.
  void Survive(const std::string& site, int from, int until, double mib_in_second) {
    const SharedStack stack{std::make_shared<Frame>("Shop", site, 7)};
    for (int tenth = from * 10; tenth < until * 10; ++tenth) {
      samples_.push_back({.object_class = "byte[]",
                          .stack = stack,
                          .size = 1024,
                          .objects = mib_in_second * 102.4,
                          .born = tenth / 10.0,
                          .site = site});
    }
  }

  [[nodiscard]] std::vector<std::string> Methods() const {
    std::vector<std::string> methods;
    for (const Suspect& suspect : RankLeaks(samples_, history_)) methods.push_back(suspect.place->method);
    return methods;
  }

  std::vector<Sample> samples_;
  LeakHistory history_{.until = 20, .heap_max = 1024 * kMib, .growth = 500 * kMib};
};

TEST_F(Ranking, PassesOverALargerCacheAndKeepsBothOfTwoLeaks) {
  Survive("cache", 8, 20, 30);
  Survive("small", 0, 20, 1);
  Survive("large", 0, 20, 2);
  EXPECT_THAT(Methods(), ElementsAre("large", "small"));
}

TEST_F(Ranking, FindsALeakThatBeganLateAndOneThatHasStopped) {
  Survive("late", 12, 20, 20);
  history_.first_seen["late"] = 12;
  Survive("stopped", 0, 8, 10);
  EXPECT_THAT(Methods(), ElementsAre("late", "stopped"));
}

TEST_F(Ranking, BlamesNobodyForMoreThanTheHeapHasGrownOrForATrifle) {
  Survive("sessions", 0, 20, 5);
  Survive("trifle", 0, 20, 0.05);
  history_.growth = 10 * kMib;
  EXPECT_THAT(Methods(), IsEmpty());
}

/// The seconds at which it is an incident.
std::vector<int> Growths(int seconds, const std::function<int(int)>& threads) {
  ThreadTrend trend(threads(0));
  std::vector<int> times;
  for (int second = 0; second < seconds; ++second) {
    if (trend.Observe(threads(second))) times.push_back(second);
  }
  return times;
}

TEST(ThreadTrend, TellsASurgeAndACreepFromAPoolThatBreathes) {
  EXPECT_THAT(Growths(100, [](int second) { return 20 + std::min(second * 67, 1'000); }), ElementsAre(6, 12));
  EXPECT_EQ(Growths(4'000, [](int second) { return 600 + second / 60; }).size(), 1);
  EXPECT_EQ(Growths(4'000, [](int second) { return second < 3'750 ? 550 + second / 36 : 540; }).size(), 1);
  EXPECT_THAT(Growths(20'000, [](int second) { return 600 + second % 300; }), IsEmpty());
  EXPECT_THAT(Growths(20'000, [](int second) { return second < 5'000 ? 600 : 800; }), IsEmpty());
}

TEST(CycleMembers, LeaveOutThoseThatOnlyWaitForACycle) {
  EXPECT_THAT(CycleMembers({{1, {3}}, {2, {1}}, {3, {4}}, {4, {3}}, {5, {6}}, {6, {7}}, {7, {5}}}),
              ElementsAre(3, 4, 5, 6, 7));
}

}  // namespace
}  // namespace jvm_exporter::test
