#include "hooks/source/rhythm.h"

#include <gtest/gtest.h>

#include <atomic>
#include <thread>

#include "hooks/source/latch.h"
#include "tests/support/wait.h"

namespace jvm_exporter {
namespace {

using namespace std::chrono_literals;
using Clock = Rhythm::Clock;

class ALane : public testing::Test {
 protected:
  ~ALane() override {
    unblocked_.Open();
    rhythm_.End();
  }

  void StartAtRest() {
    rhythm_.SetAtRest(true);
    thread_ = std::jthread([this] {
      rhythm_.Run([this](bool in_full) {
        if (blocks_) unblocked_.WaitUntil(Clock::now() + 90s);
        ++(in_full ? full_ : partial_);
        return Clock::now() + 5ms;
      });
    });
    test::WaitUntil("some turns", [this] { return partial_ > 3; });
    full_ = 0;
  }

  Rhythm rhythm_{1ms};
  std::atomic<int> full_ = 0, partial_ = 0;
  std::atomic<bool> blocks_ = false;
  Latch unblocked_;
  std::jthread thread_;
};

TEST_F(ALane, AtRestTakesAFullTurnOnlyWhenAskedAndTheAskerWaitsForIt) {
  StartAtRest();
  std::this_thread::sleep_for(Rhythm::kFresh);
  EXPECT_EQ(full_, 0);
  rhythm_.Ask();
  rhythm_.AwaitAnswer(90s);
  EXPECT_EQ(full_, 1);
}

TEST_F(ALane, GoesBackToItsBeatWhenTheRestEnds) {
  StartAtRest();
  rhythm_.SetAtRest(false);
  test::WaitUntil("full turns", [this] { return full_ > 20; });
  const int partial = partial_;
  test::WaitUntil("more of them", [this] { return full_ > 40; });
  EXPECT_EQ(partial_, partial);
}

TEST_F(ALane, ThatIsBlockedKeepsNoAskerBeyondItsPatience) {
  StartAtRest();
  std::this_thread::sleep_for(Rhythm::kFresh);
  blocks_ = true;
  rhythm_.Ask();
  rhythm_.AwaitAnswer(10ms);
  EXPECT_EQ(full_, 0);
  unblocked_.Open();
  test::WaitUntil("the turn that was asked for", [this] { return full_ == 1; });
}

}  // namespace
}  // namespace jvm_exporter
