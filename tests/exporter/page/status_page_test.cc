#include <gmock/gmock.h>

#include <optional>

#include "exporter/http/web_server.h"
#include "metrics/catalog/exporter.h"
#include "metrics/catalog/host.h"
#include "metrics/catalog/memory.h"
#include "metrics/catalog/runtime.h"
#include "tests/support/browser.h"
#include "tests/support/fixed_subject.h"

namespace jvm_exporter::test {
namespace {

using testing::HasSubstr;
using testing::Not;

constexpr const char* kMarkup = R"(<img src=x>\"},a="&amp;)";

/// Two JVMs as host mode shows them, the second in trouble and with markup for every name.
class HostStatusPage : public testing::Test {
 protected:
  HostStatusPage() {
    Add("1", "calm", 1 << 20, false);
    Add("2", kMarkup, 3 << 20, true);
    server_.emplace(OnAnyPort(), subject_);
  }

  void Add(const std::string& pid, std::string_view name, Bytes used, bool troubled) {
    const std::vector<Label> labels = {{"pid", pid}, {"app", std::string(name)}};
    Snapshot jvm;
    jvm.Add(family::kProcessInfo, {name, ""}, 1);
    jvm.Add(family::kRuntimeInfo, {name, name, name}, 1);
    jvm.Add(family::kPoolUsed, {name}, used);
    jvm.Add(family::kPoolMax, {name}, 4 << 20);
    jvm.Add(family::kThresholdBytes, {name, name, "usage"}, 2 << 20);
    jvm.Add(family::kThresholdExceeded, {name, name, "usage"}, troubled);
    jvm.Add(family::kSourceSuccess, {name}, !troubled);
    if (troubled) jvm.Add(family::kSourceFailure, {name, name}, 1);
    const WallTime then = std::chrono::system_clock::now() - std::chrono::minutes(20);
    subject_.jvms.push_back({labels,
                             {{1, then, CrossingEvent{name, name, "usage", used, 2 << 20}},
                              {2, then, CollectionEvent{.gc = name, .pause = std::chrono::milliseconds(3)}}},
                             jvm});
  }

  [[nodiscard]] std::string Address() const { return "http://127.0.0.1:" + std::to_string(server_->port()) + "/"; }

  FixedSubject subject_;
  /// Started once the subject is filled, which its threads read with no lock.
  std::optional<WebServer> server_;
};

TEST_F(HostStatusPage, HasTheTroubledFirstAndTheirTextAsText) {
  const std::string name = kMarkup;
  const Browser page(Address());
  page.Await("#state", "1 of 2 JVMs to check");
  EXPECT_EQ(page.Text("td a"), name + " (pid 2)\ncalm (pid 1)");
  EXPECT_EQ(page.Run("return document.images.length"), 0);

  page.Press("td a");
  page.Release();
  page.Await("h1", name + " (pid 2)");
  EXPECT_EQ(page.Text("#state"), "Above a threshold");
  EXPECT_THAT(page.Text(".finding"), HasSubstr("Cannot read " + name + ": " + name));
  EXPECT_THAT(page.Text(".timeline"),
              HasSubstr("20 min ago" + name + " crossed the threshold " + name + ": 3 MiB, above 2 MiB"));
  EXPECT_EQ(page.Run("return $('.bar .used.warn').style.width"), "75%");
  EXPECT_THAT(page.Text(".pause title"), HasSubstr(": 3 ms\n" + name));
  EXPECT_THAT(page.Text("body"), Not(HasSubstr("calm")));
  EXPECT_EQ(page.Run("return document.images.length"), 0);

  subject_.fails = true;
  page.Await("#outage", "(HTTP 500)");
  EXPECT_EQ(page.Text("#state"), "Unreachable");
}

TEST_F(HostStatusPage, ShowsTheJvmThatTheAddressNamesWhateverIsSelected) {
  const Browser page(Address() + "#app=calm&pid=1");
  page.Await("main", "1 MiB");
  EXPECT_EQ(page.Text("#state"), "Stalls not watched");
  page.Run("getSelection().selectAllChildren($('main')); location.hash = new URLSearchParams({app: " +
           nlohmann::json(kMarkup).dump() + ", pid: 2})");
  EXPECT_THAT(page.Await("main", "3 MiB"), Not(HasSubstr("calm")));
  page.Run("location.hash = 'app=calm&pid=3'");
  page.Await("main", "That JVM is no longer here.");
}

}  // namespace
}  // namespace jvm_exporter::test
