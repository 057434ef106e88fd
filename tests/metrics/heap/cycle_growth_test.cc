#include "metrics/heap/cycle_growth.h"

#include <gtest/gtest.h>

namespace jvm_exporter {
namespace {

using enum Phase;

TEST(CycleGrowth, AddsTheRisesInWhichNothingWasCopied) {
  CycleGrowth growth;
  EXPECT_EQ(growth.OfLastEnded(0), 0);
  growth.ObservePause(kOpens, 100, 100);
  growth.ObservePause(kEvacuates, 130, 120);
  growth.ObservePause(kFollows, 170, 170);
  growth.ObservePause(kCloses, 175, 175);
  EXPECT_EQ(growth.OfLastEnded(1), 35);
}

TEST(CycleGrowth, DoesNotMistakeARunningCycleForTheLastToEnd) {
  CycleGrowth growth;
  // Seven had ended before the agent was attached.
  growth.OfLastEnded(7);
  growth.ObservePause(kOpens, 100, 100);
  growth.ObservePause(kFollows, 110, 110);
  growth.ObservePause(kOpens, 300, 300);
  growth.ObservePause(kFollows, 350, 350);
  EXPECT_EQ(growth.OfLastEnded(8), 10);
  EXPECT_EQ(growth.OfLastEnded(9), 50);
}

TEST(CycleGrowth, GoesOnInADegeneratedCycleAndNotInAFullOne) {
  CycleGrowth growth;
  growth.OfLastEnded(0);
  growth.ObservePause(kOpens, 100, 100);
  growth.ObservePause(kTakesOver, 160, 120);
  EXPECT_EQ(growth.OfLastEnded(2), 60);
  growth.ObservePause(kTakesOver, 200, 70);
  EXPECT_EQ(growth.OfLastEnded(3), 0);
  growth.ObservePause(kOpens, 100, 100);
  growth.ObservePause(kStartsOver, 160, 50);
  EXPECT_EQ(growth.OfLastEnded(5), 0);
}

}  // namespace
}  // namespace jvm_exporter
