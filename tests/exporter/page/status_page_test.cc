#include <gmock/gmock.h>

#include <optional>

#include "exporter/http/web_server.h"
#include "metrics/catalog/exporter.h"
#include "metrics/catalog/memory.h"
#include "tests/support/browser.h"
#include "tests/support/credentials.h"
#include "tests/support/fixed_subject.h"

namespace jvm_exporter::test {
namespace {

using testing::HasSubstr;
using testing::Not;

constexpr std::string_view kMarkup = R"(<img src=x>\"},a="&amp;)";
constexpr std::string_view kAsText = R"(&lt;img src=x&gt;\"},a="&amp;amp;)";

/// Two JVMs as host mode shows them, the second in trouble and with markup for every name.
class HostStatusPage : public testing::Test {
 protected:
  HostStatusPage() {
    Add("1", "calm", 1 << 20, false);
    Add("2", kMarkup, 3 << 20, true);
    server_.emplace(WebConfig{.listen = OnAnyPort().listen, .basic_auth_users = {{"prom", {kSecretHash}}}}, subject_);
  }

  void Add(const std::string& pid, std::string_view name, Bytes used, bool troubled) {
    const std::vector<Label> labels = {{"pid", pid}, {"app", std::string(name)}};
    Snapshot jvm;
    jvm.Add(family::kPoolUsed, {name}, used);
    jvm.Add(family::kPoolMax, {name}, 4 << 20);
    jvm.Add(family::kThresholdBytes, {name, name, "usage"}, 2 << 20);
    jvm.Add(family::kThresholdExceeded, {name, name, "usage"}, troubled);
    jvm.Add(family::kSourceSuccess, {name}, !troubled);
    if (troubled) jvm.Add(family::kSourceFailure, {name, name}, 1);
    const WallTime now = std::chrono::system_clock::now();
    subject_.jvms.push_back({labels,
                             {{1, now, CrossingEvent{name, name, "usage", used, 2 << 20}},
                              {2, now, CollectionEvent{.gc = name, .pause = std::chrono::milliseconds(3)}}},
                             jvm});
  }

  [[nodiscard]] std::string Page(const std::string& fragment) const {
    return Render("http://prom:secret@127.0.0.1:" + std::to_string(server_->port()) + "/" + fragment);
  }

  FixedSubject subject_;
  /// Started once the subject is filled, which its threads read with no lock.
  std::optional<WebServer> server_;
};

TEST_F(HostStatusPage, ListsTheJvmsWithTheTroubledFirst) {
  const std::string page = Page("");
  EXPECT_THAT(page, HasSubstr(">1 of 2 JVMs to check<"));
  EXPECT_THAT(page, HasSubstr(R"(<a href="#app=calm&amp;pid=1">calm (pid 1)</a>)"));
  EXPECT_LT(page.find(std::string(kAsText) + " (pid 2)"), page.find("calm (pid 1)"));
  EXPECT_THAT(page, Not(HasSubstr("<img")));
}

TEST_F(HostStatusPage, ShowsOneJvmAloneAndItsTextAsText) {
  const std::string page = Page("#app=%3Cimg+src%3Dx%3E%5C%22%7D%2Ca%3D%22%26amp%3B&pid=2");
  const std::string name(kAsText);
  EXPECT_THAT(page, HasSubstr(">" + name + " (pid 2)</h1>"));
  EXPECT_THAT(page, HasSubstr(">Stalls not watched<"));
  EXPECT_THAT(page, HasSubstr(">Cannot read " + name + ": " + name + "<"));
  EXPECT_THAT(page, HasSubstr(R"(class="used bad" title="Used: 3 MiB" style="width: 75%;")"));
  EXPECT_THAT(page, HasSubstr(": 3 ms\n" + name + "</title>"));
  EXPECT_THAT(page, HasSubstr("<td>" + name + "</td><td>" + name + "</td>"));
  EXPECT_THAT(page, Not(HasSubstr("calm")));
  EXPECT_THAT(page, Not(testing::ContainsRegex(">[^<\"]*<img")));
}

TEST_F(HostStatusPage, SaysWhenItGetsNoMetrics) {
  subject_.fails = true;
  const std::string page = Page("");
  EXPECT_THAT(page, HasSubstr(">Unreachable<"));
  EXPECT_THAT(page, HasSubstr("(HTTP 500)"));
}

}  // namespace
}  // namespace jvm_exporter::test
