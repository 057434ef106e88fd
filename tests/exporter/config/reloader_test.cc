#include "exporter/config/reloader.h"

#include <gmock/gmock.h>

#include "exporter/agent/all_sources.h"
#include "tests/support/credentials.h"
#include "tests/support/scrape.h"

namespace jvm_exporter::test {
namespace {

namespace fs = std::filesystem;
using testing::HasSubstr;

constexpr const char* kTls = "tls_server_config: {cert_file: a, key_file: b}\n";

class Reloading : public testing::Test {
 protected:
  void Start(const std::string& text, const std::optional<ListenAddress>& listen = std::nullopt) {
    const auto apply = [this](const Config& config) {
      if (!refusal_.empty()) throw std::runtime_error(refusal_);
      applied_.push_back(config);
    };
    reloader_.emplace(Reloader::Options{dir_.Write("a.yaml", text), listen, AllSources(), apply});
    reloader_->Load();
  }

  /// Returns what was written to stderr.
  std::string Look(int times) {
    testing::internal::CaptureStderr();
    while (times-- > 0) reloader_->Look();
    return testing::internal::GetCapturedStderr();
  }

  std::string Edit(const std::string& text) {
    dir_.Write("a.yaml", text);
    return Look(5);
  }

  [[nodiscard]] double Successful() const {
    return Scrape(*reloader_).Value("jvm_exporter_config_last_reload_successful");
  }
  [[nodiscard]] double Time() const {
    return Scrape(*reloader_).Value("jvm_exporter_config_last_reload_success_timestamp_seconds");
  }

  TempDir dir_;
  std::string refusal_;
  std::vector<Config> applied_;
  std::optional<Reloader> reloader_;
};

auto OneLineWith(const std::string& text) {
  return testing::AllOf(testing::MatchesRegex("jvm_exporter: [^\n]*\n"), HasSubstr(text));
}

TEST_F(Reloading, AppliesOnlyWhatReadsTheSameTwiceAndOnlyOnce) {
  Start("legacy_names: true");
  const double loaded = Time();
  EXPECT_EQ(Look(3), "");
  for (const char* part : {"", "legacy", "legacy_names: true\nthresholds: []"}) {
    dir_.Write("a.yaml", part);
    EXPECT_EQ(Look(1), "");
  }
  EXPECT_EQ(applied_.size(), 1);
  EXPECT_EQ(Time(), loaded);
  EXPECT_EQ(Look(3), "");
  ASSERT_EQ(applied_.size(), 2);
  EXPECT_THAT(applied_.back().thresholds, testing::IsEmpty());
  EXPECT_GT(Time(), loaded);
}

TEST_F(Reloading, KeepsTheOldConfigurationThroughABadEditOrALostFile) {
  Start("legacy_names: true");
  const double loaded = Time();
  EXPECT_THAT(Edit("legacy_name: true"), OneLineWith("a.yaml:1: legacy_name: unknown key"));
  EXPECT_EQ(Successful(), 0);
  fs::remove(dir_ / "a.yaml");
  EXPECT_THAT(Look(5), OneLineWith("No such file"));
  EXPECT_EQ(applied_.size(), 1);
  EXPECT_EQ(Time(), loaded);
  EXPECT_EQ(Edit("legacy_names: true"), "");
  EXPECT_EQ(Successful(), 1);
}

TEST_F(Reloading, NeverWeakensSecurityOrMovesButAppliesTheRest) {
  const std::string users = std::string("basic_auth_users: {prom: '") + kSecretHash + "'}\n";
  const auto tls = [](const std::string& keys) {
    return "tls_server_config: {cert_file: a, key_file: b, " + keys + "}\n";
  };
  const std::string mutual = tls("client_ca_file: c, client_auth_type: RequireAndVerifyClientCert");
  const std::pair<std::string, const char*> edits[] = {
      {"", "removing TLS, removing the passwords"},
      {users, "removing TLS;"},
      {mutual, "removing the passwords"},
      {mutual + "basic_auth_users: {}\n", "removing the passwords"},
      {users + kTls, "asking less of client certificates"},
      {users + tls("client_auth_type: RequireAnyClientCert"), "asking less"},
      {users + tls("client_ca_file: c, client_auth_type: VerifyClientCertIfGiven"), "asking less"},
      {users + mutual + "listen: 1\n", "changing the address"},
      {users + mutual + "collectors: {gc_pauses: false}\n", "switching collectors.gc_pauses"}};
  Start(users + mutual);
  Config expected = applied_.back();
  expected.thresholds.clear();
  for (const auto& [text, held_back] : edits) {
    EXPECT_THAT(Edit(text + "thresholds: []"), OneLineWith(std::string("a restart is needed for ") + held_back));
    EXPECT_EQ(applied_.back(), expected) << text;
    EXPECT_EQ(Successful(), 0);
  }
  EXPECT_EQ(Edit(mutual + "basic_auth_users: {other: '" + kSecretHash + "'}"), "");
  EXPECT_EQ(applied_.back().web.basic_auth_users, (Users{{"other", {kSecretHash}}}));
  EXPECT_EQ(Successful(), 1);
}

TEST_F(Reloading, LeavesTheAddressToTheCommandLine) {
  Start("listen: 10.0.0.1:1", ListenAddress{"", 2});
  EXPECT_EQ(Edit("listen: 3"), "");
  ASSERT_EQ(applied_.size(), 2);
  for (const Config& config : applied_) EXPECT_EQ(config.web.listen, (ListenAddress{"", 2}));
}

TEST_F(Reloading, WaitsForACertificateThatComesAfterTheFile) {
  Start("");
  refusal_ = "no certificate";
  EXPECT_THAT(Edit(kTls), OneLineWith("no certificate (the previous configuration stays)"));
  EXPECT_EQ(Successful(), 0);
  refusal_.clear();
  EXPECT_EQ(Look(1), "");
  EXPECT_TRUE(applied_.back().web.tls);
  EXPECT_EQ(Successful(), 1);
}

TEST_F(Reloading, StartsOnceABadFileIsMendedButNotWhileItIsEmpty) {
  EXPECT_THROW(Start("basic_auth_user: {}"), ConfigError);
  EXPECT_EQ(Look(5), "");
  EXPECT_EQ(Edit(""), "");
  EXPECT_THAT(applied_, testing::IsEmpty());
  EXPECT_EQ(Edit("listen: 5"), "");
  EXPECT_EQ(applied_.at(0).web.listen.port, 5);
}

}  // namespace
}  // namespace jvm_exporter::test
