#include <gmock/gmock.h>
#include <yaml-cpp/binary.h>

#include <list>

#include "exporter/http/web_server.h"
#include "tests/support/credentials.h"
#include "tests/support/fixed_subject.h"
#include "tests/support/http_client.h"
#include "tests/support/process.h"
#include "tests/support/wait.h"

namespace jvm_exporter::test {
namespace {

using namespace std::chrono_literals;
using testing::HasSubstr;
using Verdict = BasicAuth::Verdict;

std::string Login(const std::string& text) {
  return "Basic " + YAML::EncodeBase64(reinterpret_cast<const unsigned char*>(text.data()), text.size());
}

TEST(BasicAuth, AllowsOnlyAUsersOwnPassword) {
  const std::string longest(72, 'x');
  BasicAuth auth;
  const Users users({{"prom", {kSecretHash}},
                     {"zoë", {"$2a$04$abcdefghijklmnopqrstuuhC0bPoUtF5o8bp2gaL0R3/vQ51MSUoO"}},
                     {"zz", {"$2b$04$abcdefghijklmnopqrstuubzadhGtS2zEF.gu0yd0opP6cVzb.e0i"}},
                     {"team:a", {kSecretHash}},
                     {"zzz", {"not a hash"}}});
  auto now = BasicAuth::Clock::now();
  // The second time round, the right passwords have been remembered.
  for (int round = 0; round < 2; ++round) {
    for (const std::string& wrong :
         Strings{"", "Basic", "Basic ====", "Basic \xff\xfe", "Bearer cHJvbTpzZWNyZXQ=", Login("prom"), Login("prom:"),
                 Login("prom:secre"), Login("prom:secrets"), Login({"prom:secret\0x", 13}), Login("nobody:secret"),
                 Login("zoë:secret"), Login("zzz:not a hash"), Login("zzz:"), Login("team:secret")}) {
      EXPECT_EQ(auth.Check(users, wrong, now += 1h), Verdict::kDenied) << wrong;
    }
    for (const std::string& right :
         Strings{kPromLogin, "basic  cHJvbTpzZWNyZXQ=", Login("zoë:pä:ss"), Login("team:a:secret"),
                 Login("zz:" + longest), Login("zz:" + longest + "ignored")}) {
      EXPECT_EQ(auth.Check(users, right, now += 1h), Verdict::kAllowed) << right;
    }
  }
}

TEST(BasicAuth, StopsHashingWrongPasswordsButStillLetsInWhoHasLoggedIn) {
  BasicAuth auth;
  const Users users({{"prom", {kSecretHash}}, {"late", {kSecretHash}}});
  const auto now = BasicAuth::Clock::now();
  ASSERT_EQ(auth.Check(users, kPromLogin, now), Verdict::kAllowed);
  int hashed = 0;
  for (int i = 0; i < 1000; ++i)
    hashed += auth.Check(users, Login("prom:" + std::to_string(i)), now) == Verdict::kDenied;
  // About kBurst, since it is CPU time that is counted.
  EXPECT_THAT(hashed, testing::AllOf(testing::Ge(1), testing::Le(5 * BasicAuth::kBurst)));
  EXPECT_EQ(auth.Check(users, kPromLogin, now), Verdict::kAllowed);
  EXPECT_EQ(auth.Check(users, Login("late:secret"), now), Verdict::kNotChecked);
  EXPECT_EQ(auth.Check(users, Login("late:secret"), now + 1min), Verdict::kAllowed);
}

TEST(BasicAuth, StaleScrapersKeepNobodyOut) {
  BasicAuth auth;
  const Users users = {{"prom", {kSecretHash}}};
  const auto now = BasicAuth::Clock::now();
  // All at one moment, so that no budget comes back.
  for (int i = 0; i < 1000; ++i) {
    ASSERT_EQ(auth.Check(users, Login(i % 2 == 0 ? "prom:stale" : "gone:secret"), now), Verdict::kDenied);
  }
  EXPECT_EQ(auth.Check(users, kPromLogin, now), Verdict::kAllowed);
}

TEST(BasicAuth, ForgetsAVerdictWhenTheUsersChange) {
  BasicAuth auth;
  const Users before = {{"prom", {kSecretHash}}, {"leaver", {kSecretHash}}};
  const Users after = {{"prom", {"$2a$04$abcdefghijklmnopqrstuuhC0bPoUtF5o8bp2gaL0R3/vQ51MSUoO"}},
                       {"joiner", {kSecretHash}}};
  auto now = BasicAuth::Clock::now();
  for (const auto& [login, was_right] :
       {std::pair("prom:secret", true), {"leaver:secret", true}, {"prom:pä:ss", false}, {"joiner:secret", false}}) {
    EXPECT_EQ(auth.Check(before, Login(login), now += 1h), was_right ? Verdict::kAllowed : Verdict::kDenied) << login;
    EXPECT_EQ(auth.Check(after, Login(login), now += 1h), was_right ? Verdict::kDenied : Verdict::kAllowed) << login;
  }
}

TEST(BasicAuth, CoversEveryRouteButTheHealthChecks) {
  const FixedSubject subject;
  const WebServer server({.listen = OnAnyPort().listen, .basic_auth_users = {{"prom", {kSecretHash}}}}, subject);
  const std::string login = "Authorization: " + std::string(kPromLogin) + "\r\n";
  for (const std::string path : {"/", "/status/status.js", "/metrics", "/events", "/-/healthy/../../metrics"}) {
    const HttpReply refused = Get(server.port(), path);
    EXPECT_EQ(refused.status, 401) << path;
    EXPECT_THAT(refused.Header("www-authenticate"), testing::StartsWith("Basic realm="));
    EXPECT_EQ(Get(server.port(), path, login).status, 200) << path;
  }
  std::string wrong;
  WaitUntil("the budget to be spent", [&] {
    for (int i = 0; i < 50; ++i) {
      wrong = "Authorization: " + Login("prom:" + std::to_string(std::hash<std::string>()(wrong))) + "\r\n";
      if (Get(server.port(), "/metrics", wrong).status == 429) return true;
    }
    return false;
  });
  EXPECT_EQ(Get(server.port(), "/metrics", login).status, 200);
  EXPECT_EQ(Get(server.port(), "/-/healthy", wrong).status, 200);
  EXPECT_EQ(Get(server.port(), "/-/ready").status, 200);
}

class Tls : public testing::Test {
 protected:
  Tls() { files_.Issue("server"); }

  void Start() { server_.emplace(WebConfig{.listen = OnAnyPort().listen, .tls = tls_}, subject_); }

  /// The status that curl gets; 0 if the handshake fails.
  [[nodiscard]] int Status(const std::string& path, Strings options = {}, const std::string& trusted = "ca") const {
    options.insert(options.begin(), {"curl", "--noproxy", "*", "-o", "/dev/null", "-w", "%{http_code}", "--cacert",
                                     files_ / (trusted + ".crt")});
    options.push_back("https://127.0.0.1:" + std::to_string(server_->port()) + path);
    return std::stoi(RunCommand(options).out);
  }
  [[nodiscard]] Strings As(const std::string& client) const {
    return {"--cert", files_ / (client + ".crt"), "--key", files_ / (client + ".key")};
  }

  Certificates files_;
  TlsConfig tls_{.cert_file = files_ / "server.crt", .key_file = files_ / "server.key"};
  FixedSubject subject_;
  std::optional<WebServer> server_;
};

TEST_F(Tls, KeepsToItsMinimumVersionAndGivesPlainHttpOnlyTheHealthChecks) {
  Start();
  EXPECT_EQ(Status("/metrics", {"--tls-max", "1.2"}), 200);
  EXPECT_EQ(Status("/metrics", {"--tls-max", "1.2", "--ciphers", "ECDHE-ECDSA-AES128-SHA"}), 0);
  for (const std::string path : {"/", "/metrics", "/events"}) EXPECT_EQ(Get(server_->port(), path).status, 400);
  EXPECT_EQ(Get(server_->port(), "/-/ready").status, 200);
  tls_.min_version = TlsVersion::kTls13;
  Start();
  EXPECT_EQ(Status("/metrics", {"--tls-max", "1.2"}), 0);
  EXPECT_EQ(Status("/metrics"), 200);
}

TEST_F(Tls, TreatsClientCertificatesAsEachTypeSays) {
  files_.Issue("friend");
  files_.Issue("stranger", "");
  tls_.client_ca_file = files_ / "ca.crt";
  const std::vector<std::tuple<ClientAuth, int, int>> with_none_and_with_a_strangers = {
      {ClientAuth::kNoClientCert, 200, 200},
      {ClientAuth::kRequestClientCert, 200, 200},
      {ClientAuth::kRequireAnyClientCert, 403, 200},
      {ClientAuth::kVerifyClientCertIfGiven, 200, 0},
      {ClientAuth::kRequireAndVerifyClientCert, 403, 0},
  };
  for (const auto& [type, none, stranger] : with_none_and_with_a_strangers) {
    SCOPED_TRACE(static_cast<int>(type));
    tls_.client_auth_type = type;
    Start();
    EXPECT_EQ(Status("/metrics", As("friend")), 200);
    EXPECT_EQ(Status("/metrics"), none);
    EXPECT_EQ(Status("/metrics", As("stranger")), stranger);
  }
  EXPECT_EQ(Status("/-/healthy"), 200);
  std::filesystem::copy(tls_.client_ca_file, files_ / "old.crt");
  std::filesystem::copy(files_ / "stranger.crt", tls_.client_ca_file,
                        std::filesystem::copy_options::overwrite_existing);
  EXPECT_EQ(Status("/metrics", As("stranger"), "old"), 200) << "after the client CA has changed";
  EXPECT_EQ(Status("/metrics", As("friend"), "old"), 0);
}

TEST_F(Tls, TakesUpARenewedCertificateAndOutlivesABrokenOne) {
  Start();
  files_.Issue("next", "");
  testing::internal::CaptureStderr();
  std::filesystem::rename(files_ / "next.key", tls_.key_file);
  EXPECT_EQ(Status("/metrics"), 200);
  EXPECT_EQ(Status("/metrics"), 200);
  EXPECT_THAT(testing::internal::GetCapturedStderr(),
              testing::MatchesRegex("jvm_exporter: [^\n]*server.key[^\n]*previous certificate stays in use\n"));

  std::filesystem::copy(files_ / "next.crt", tls_.cert_file, std::filesystem::copy_options::overwrite_existing);
  EXPECT_EQ(Status("/metrics", {}, "next"), 200);
  EXPECT_EQ(Status("/metrics"), 0);
}

TEST_F(Tls, DoesNotStartWithABadFileAndNamesIt) {
  RunCommand({"openssl", "pkey", "-in", tls_.key_file, "-aes128", "-passout", "pass:abcd", "-out", files_ / "locked"});
  const std::vector<std::pair<TlsConfig, std::string>> cases = {
      {{files_ / "missing", tls_.key_file}, "cert_file " + (files_ / "missing") + ": No such file"},
      {{tls_.key_file, tls_.key_file}, "server.key is not a usable PEM certificate"},
      {{tls_.cert_file, files_ / "ca.key"}, "ca.key is not the certificate's key"},
      {{tls_.cert_file, files_ / "locked"}, "locked is not the certificate's key, in PEM and unencrypted"},
      {{tls_.cert_file, tls_.key_file, files_ / "ca.key", ClientAuth::kVerifyClientCertIfGiven}, "client_ca_file"},
  };
  for (const auto& [broken, cause] : cases) {
    tls_ = broken;
    EXPECT_THAT([this] { Start(); }, testing::ThrowsMessage<std::exception>(HasSubstr(cause)));
  }
}

TEST_F(Tls, AnswersAheadOfHandshakesThatHang) {
  Start();
  std::list<Connection> clients;
  // A whole record with only the start of a hello in it, which gets past the lobby and makes a worker wait.
  for (int i = 0; i < 250; ++i) clients.emplace_back(server_->port()).Send({"\x16\3\1\0\4\1\0\1\0", 9});
  EXPECT_EQ(Get(server_->port(), "/-/healthy").status, 200);
  // To let each of them time out would take 75 s.
  EXPECT_EQ(Status("/metrics", {"--max-time", "45"}), 200);
}

TEST_F(Tls, CanBeSwitchedOnAndChangedWhileServing) {
  server_.emplace(OnAnyPort(), subject_);
  EXPECT_EQ(Get(server_->port(), "/metrics").status, 200);
  EXPECT_THROW(server_->Configure({.tls = TlsConfig{files_ / "missing", tls_.key_file}}), std::exception);
  EXPECT_EQ(Get(server_->port(), "/metrics").status, 200);

  server_->Configure({.tls = tls_});
  EXPECT_EQ(Get(server_->port(), "/metrics").status, 400);
  EXPECT_EQ(Status("/metrics", {"--tls-max", "1.2"}), 200);
  tls_.min_version = TlsVersion::kTls13;
  server_->Configure({.tls = tls_});
  EXPECT_EQ(Status("/metrics", {"--tls-max", "1.2"}), 0);
  EXPECT_EQ(Status("/metrics"), 200);
}

}  // namespace
}  // namespace jvm_exporter::test
