// jmx_exporter's httpServer, but for its key stores.

#include <gmock/gmock.h>

#include "tests/support/credentials.h"
#include "tests/support/curl.h"
#include "tests/support/jvm.h"
#include "tests/support/wait.h"

namespace jvm_exporter::test {
namespace {

using testing::HasSubstr;
using testing::MatchesRegex;
using testing::Not;

/// Longer than bcrypt reads, and not ASCII.
const std::string kPassword = "sécret:" + std::string(80, 'x');

std::string Basic(const std::string& keys) { return "httpServer: {authentication: {basic: {" + keys + "}}}\n"; }

/// Evaluates an expression of Python's hashlib, in which `p` is the password.
std::string Python(const std::string& expression) {
  const std::string script = "import hashlib, os, sys; p = os.fsencode(sys.argv[1]); print(" + expression + ", end='')";
  return RunCommand({"python3", "-c", script, kPassword}).out;
}

class JmxHttpServer : public testing::Test {
 protected:
  Jvm& Start(const std::string& config, const Strings& environment = {}) {
    return jvm_.emplace(
        DefaultRuntime(),
        JvmOptions{.argument = port_.address() + ":" + Write(config), .through_jar = true, .environment = environment});
  }

  std::string Write(const std::string& config) const { return dir_.Write("config.yaml", config); }
  [[nodiscard]] Finished Check(const std::string& config) const {
    return RunCommand({CliPath(), "check-config", Write(config)});
  }
  [[nodiscard]] std::string Url(const std::string& path = "/metrics") const { return port_.address() + path; }
  [[nodiscard]] int As(const std::string& login) const { return Curl(Url(), {"--user", login}); }

  TempDir dir_;
  ReservedPort port_;
  std::optional<Jvm> jvm_;
};

TEST_F(JmxHttpServer, ChecksAPasswordInEachOfItsForms) {
  const auto digest = [](const std::string& algorithm, const std::string& name) {
    return "algorithm: " + algorithm + ", salt: 'a salt', passwordHash: '" +
           Python("hashlib." + name + "(b'a salt:' + p).hexdigest()") + "'";
  };
  const auto pbkdf2 = [](const std::string& name, const std::string& numbers, const std::string& keys) {
    return "algorithm: PBKDF2WithHmac" + name + ", salt: 'a salt', " + keys + "passwordHash: '" +
           Python("hashlib.pbkdf2_hmac('" + name + "', p, b'a salt', " + numbers + ").hex(':').upper()") + "'";
  };
  for (const std::string& keys :
       {"password: '" + kPassword + "'", digest("SHA-1", "sha1"), digest("SHA-256", "sha256"),
        digest("SHA-512", "sha512"), pbkdf2("SHA1", "1000, 128", "iterations: 1000, keyLength: 128, "),
        pbkdf2("SHA256", "7, 32", "iterations: 7, keyLength: 256, "), pbkdf2("SHA512", "210000, 16", "")}) {
    SCOPED_TRACE(keys);
    Start(Basic("username: Prometheus, " + keys));
    EXPECT_EQ(As("Prometheus:" + kPassword), 200);
    EXPECT_EQ(As("Prometheus:" + kPassword + "x"), 401);
    EXPECT_EQ(As("Prometheus:"), 401);
    EXPECT_EQ(As("prometheus:" + kPassword), 401);
    EXPECT_EQ(Curl(Url()), 401);
    EXPECT_EQ(Curl(Url("/-/healthy")), 200);
    EXPECT_EQ(jvm_->process().Stderr(), "");
  }
}

TEST_F(JmxHttpServer, TakesAUserAndAPasswordFromTheEnvironment) {
  Start(Basic("username: '${WHO}', password: '${ WORD }'"), {"WHO=prom", "WORD= hunter2 "});
  EXPECT_EQ(As("prom:hunter2"), 200);
  EXPECT_EQ(As("prom:${ WORD }"), 401);

  Start(Basic("username: prom, password: 'a${WORD}'"), {"WORD=b"});
  EXPECT_EQ(As("prom:a${WORD}"), 200);
}

TEST_F(JmxHttpServer, ServesItsPathBehindThePassword) {
  Start(R"(
httpServer:
  metrics: {path: /custom/metrics}
  threads: {minimum: 1, maximum: 10, keepAliveTime: 120}
  authentication: {basic: {username: prom, password: secret}}
)");
  EXPECT_EQ(Curl(Url("/custom/metrics")), 401);
  const std::string login = std::string("Authorization: ") + kPromLogin + "\r\n";
  EXPECT_TRUE(Scrape(Get(port_.number(), "/custom/metrics", login).body).Has("jvm_exporter_build_info"));
  EXPECT_EQ(As("prom:secret"), 200);
}

TEST_F(JmxHttpServer, WithAPluginServesNothing) {
  Jvm& jvm = Start("httpServer: {authentication: {plugin: {class: my.Authenticator, subjectAttributeName: subject}}}");
  EXPECT_FALSE(Connection(port_.number()).connected());
  EXPECT_EQ(jvm.Exit(), 0);
  EXPECT_THAT(jvm.process().Stderr(), MatchesRegex("[^\n]*authentication.plugin: [^\n]*\\(nothing is served\\)\n"));
}

TEST_F(JmxHttpServer, HasItsPasswordChangedByAReloadButNeverRemoved) {
  Jvm& jvm = Start(Basic("username: prom, password: first"));
  EXPECT_EQ(As("prom:first"), 200);
  Write(Basic("username: prom, password: second"));
  WaitUntil("the new password", [&] { return As("prom:second") == 200; });
  EXPECT_EQ(As("prom:first"), 401);

  Write("httpServer: {metrics: {path: /new}}");
  WaitUntil("a warning", [&] { return !jvm.process().Stderr().empty(); });
  EXPECT_THAT(jvm.process().Stderr(), HasSubstr("a restart is needed for removing the passwords"));
  EXPECT_EQ(Curl(Url("/new")), 401);
  EXPECT_EQ(Curl(Url("/new"), {"--user", "prom:second"}), 200);
}

TEST_F(JmxHttpServer, IsWrittenBackOnceAndWithoutItsSecrets) {
  const Finished check = Check(R"(
httpServer:
  authentication: {basic: {username: prom, password: hunter2, salt: hunter2, passwordHash: hunter2}}
  ssl:
    mutualTLS: 1
    keyStore: {filename: a.jks, type: jks, password: hunter2}
    trustStore: {password: hunter2}
)");
  EXPECT_EQ(check.status, 0) << check.err;
  EXPECT_THAT(check.out, HasSubstr("  ssl:\n    keyStore:\n      filename: a.jks\n      type: JKS\n"
                                   "      password: <secret>\n    mutualTLS: true\n"));
  EXPECT_THAT(check.out, HasSubstr("username: prom"));
  for (const char* absent : {"hunter2", "tls_server_config", "basic_auth_users"}) {
    EXPECT_THAT(check.out + check.err, Not(HasSubstr(absent)));
  }
}

TEST_F(JmxHttpServer, HasEachMistakeNamedWithoutItsSecrets) {
  const std::string users = std::string("basic_auth_users: {prom: '") + kSecretHash + "'}\n";
  const std::string pem = "tls_server_config: {cert_file: a, key_file: b}\n", ssl = "httpServer: {ssl: {}}\n";
  const std::string plain = Basic("username: a, password: hunter2");
  const std::pair<std::string, const char*> cases[] = {
      {"httpServer: {authentication: }", "'basic' is missing"},
      {"httpServer: {authentication: {basic: {username: a, password: hunter2}, plugin: {class: B}}}", "a Java class"},
      {Basic("password: hunter2"), "'username' is missing"},
      {Basic("username: a, passwordHash: hunter2"), "needs the key 'password'"},
      {Basic("username: a, password: ' '"), "password: the value is blank"},
      {Basic("username: a, password: '${JVM_EXPORTER_UNSET}'"), "'JVM_EXPORTER_UNSET' is unset"},
      {Basic("username: a, pasword: hunter2"), "did you mean 'password'"},
      {Basic("username: a, password hunter2"), "a key with no value"},
      {Basic("username: a, password: a,hunter2"), "a key with no value"},
      {Basic("username: a, password:hunter2"), "a space after the colon"},
      {Basic("username: a, password: *hunter2"), "config.yaml:1: "},
      {Basic("username: a, password: !hunter2 "), "config.yaml:1: "},
      {Basic("username: a, algorithm: MD5, passwordHash: hunter2"), "'MD5' is not known"},
      {Basic("username: a, algorithm: SHA-1, password: hunter2, salt: s"), "needs the key 'passwordHash'"},
      {Basic("username: a, algorithm: SHA-1, passwordHash: hunter22, salt: s"), "not hexadecimal"},
      {Basic("username: a, algorithm: SHA-1, passwordHash: ':', salt: s"), "not hexadecimal"},
      {Basic("username: a, algorithm: SHA-1, passwordHash: abcd"), "needs the key 'salt'"},
      {Basic("username: a, algorithm: SHA-1, passwordHash: abcd, salt: s"), "2 bytes, but SHA-1 gives 20"},
      {Basic("username: a, algorithm: PBKDF2WithHmacSHA1, passwordHash: abcd, salt: s"), "keyLength is 128"},
      {"httpServer: {ssl: {keyStore: {type: JCEKS}}}", "'JCEKS' is not known"},
      {"httpServer: {ssl: {mutualTls: true}}", "did you mean 'mutualTLS'"},
      {"httpServer: {ssl: {protocols: 'TLSv1, TLSv1.1'}}", "add TLSv1.2 or TLSv1.3"},
      {"httpServer: {metrics: {path: metrics}}", "not a plain path"},
      {"httpServer: {metrics: {path: /-/healthy}}", "other routes"},
      {"httpServer: {metrics: {path: /events}}", "other routes"},
      {users + plain, "basic_auth_users: httpServer.authentication sets passwords too"},
      {plain + users, "basic_auth_users: httpServer.authentication sets passwords too"},
      {pem + ssl, "tls_server_config: httpServer.ssl sets TLS too"},
      {ssl + pem, "tls_server_config: httpServer.ssl sets TLS too"},
  };
  for (const auto& [config, complaint] : cases) {
    const Finished check = Check(config);
    EXPECT_NE(check.status, 0) << config;
    EXPECT_THAT(check.err, HasSubstr(complaint)) << config;
    EXPECT_THAT(check.out + check.err, Not(HasSubstr("hunter2"))) << config;
  }
}

}  // namespace
}  // namespace jvm_exporter::test
