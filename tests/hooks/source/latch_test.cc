#include "hooks/source/latch.h"

#include <gtest/gtest.h>

#include <atomic>
#include <string>
#include <thread>

#include "tests/support/temp_dir.h"
#include "tests/support/wait.h"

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

/// A thread that is asleep on the latch once constructed, and fails the test if it is only woken by its deadline.
class Sleeper {
 public:
  explicit Sleeper(const Latch& latch)
      : thread_([this, &latch] {
          const Clock::time_point deadline = Clock::now() + 90s;
          id_ = gettid();
          EXPECT_TRUE(latch.WaitUntil(deadline));
          EXPECT_LT(Clock::now(), deadline);
        }) {
    test::WaitUntil("the thread to sleep", [this] {
      return id_ != 0 &&
             test::ReadFile("/proc/self/task/" + std::to_string(id_) + "/stat").find(") S ") != std::string::npos;
    });
  }

 private:
  std::atomic<pid_t> id_ = 0;
  std::jthread thread_;
};

TEST(Latch, WakesEverySleeperAndStaysOpen) {
  Latch latch;
  const Sleeper first(latch);
  const Sleeper second(latch);
  latch.Open();
  latch.Open();
  EXPECT_TRUE(latch.IsOpen());
  EXPECT_TRUE(latch.WaitUntil(Clock::now() - 1s));
}

}  // namespace
}  // namespace jvm_exporter
