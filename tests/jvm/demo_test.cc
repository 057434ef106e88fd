#include <gmock/gmock.h>

#include <csignal>

#include "tests/support/incidents.h"
#include "tests/support/wait.h"

namespace jvm_exporter::test {
namespace {

using testing::HasSubstr;

constexpr char kDemo[] = SOURCE_DIR "/scripts/demo";

class Demo : public testing::Test {
 protected:
  [[nodiscard]] Strings Command(const std::string& seconds) const {
    return {kDemo, "--agent=" + AgentPath(), "--seconds=" + seconds, "--port=" + std::to_string(port_.number()),
            "--prometheus-port=" + std::to_string(prometheus_port_.number())};
  }

  void ExpectNothingLeft() const {
    EXPECT_FALSE(Connection(port_.number()).connected());
    EXPECT_FALSE(Connection(prometheus_port_.number()).connected());
  }

  ReservedPort port_;
  ReservedPort prometheus_port_;
};

TEST_F(Demo, NamesTheLeakingLineInItsAlertAndLeavesNothingRunning) {
  Process demo(Command("120"));
  const std::string named =
      "Firing in Prometheus: JvmMemoryThresholdCrossed. Suspect: byte[] allocated at SampleApp.remember:" +
      std::to_string(MarkedLines("deploy/demo/SampleApp.java", "leak").at(0)) + ".";
  WaitUntil("the alert", [&] { return !demo.Running() || demo.Stdout().find(named) != std::string::npos; });
  EXPECT_THAT(demo.Stdout(), HasSubstr("http://" + port_.address() + "/metrics"));
  EXPECT_THAT(Get(prometheus_port_.number(), "/api/v1/series?match[]=ALERTS").body, HasSubstr("old_spike"));
  demo.Signal(SIGINT);
  EXPECT_EQ(demo.Wait(), 0);
  EXPECT_EQ(demo.Stderr(), "");
  ExpectNothingLeft();
}

// Prometheus does not scrape in its first five seconds.
TEST_F(Demo, FailsIfItsTimeIsUpBeforeTheAlertFires) {
  const Finished demo = RunCommand(Command("1"));
  EXPECT_EQ(demo.status, 1);
  EXPECT_THAT(demo.err, HasSubstr("the threshold alert did not fire"));
  ExpectNothingLeft();
}

TEST_F(Demo, NamesAPortThatIsBusy) {
  prometheus_port_.Occupy();
  const Finished demo = RunCommand(Command("1"));
  EXPECT_EQ(demo.status, 1);
  EXPECT_THAT(demo.err, HasSubstr("port " + std::to_string(prometheus_port_.number()) + " is in use"));
}

TEST_F(Demo, RefusesSecondsThatAreNoNumber) {
  const Finished demo = RunCommand(Command("soon"));
  EXPECT_EQ(demo.status, 2);
  EXPECT_THAT(demo.err, HasSubstr("--seconds takes a whole number"));
}

}  // namespace
}  // namespace jvm_exporter::test
