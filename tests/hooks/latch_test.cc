#include "hooks/latch.h"

#include <gtest/gtest.h>

#include <thread>

namespace jvm_exporter {
namespace {

using namespace std::chrono_literals;
using Clock = std::chrono::steady_clock;

TEST(Latch, WaitsOutTheDeadlineWhileClosed) {
  const Latch latch;
  const Clock::time_point deadline = Clock::now() + 5ms;
  EXPECT_FALSE(latch.WaitUntil(deadline));
  EXPECT_GE(Clock::now(), deadline);
  EXPECT_FALSE(latch.IsOpen());
}

TEST(Latch, ReleasesEveryWaiterAndStaysOpen) {
  Latch latch;
  const auto wait = [&] { EXPECT_TRUE(latch.WaitUntil(Clock::now() + 60s)); };
  const std::jthread first(wait);
  const std::jthread second(wait);
  latch.Open();
  latch.Open();
  EXPECT_TRUE(latch.IsOpen());
  EXPECT_TRUE(latch.WaitUntil(Clock::now() - 1s));
}

}  // namespace
}  // namespace jvm_exporter
