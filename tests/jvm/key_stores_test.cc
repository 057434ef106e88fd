// httpServer.ssl, with stores that keytool makes.

#include <gmock/gmock.h>

#include "tests/support/credentials.h"
#include "tests/support/curl.h"
#include "tests/support/jvm.h"
#include "tests/support/wait.h"

namespace jvm_exporter::test {
namespace {

namespace fs = std::filesystem;
using testing::HasSubstr;
using testing::MatchesRegex;
using testing::Not;

constexpr const char* kPassword = "hunter2";

void MustRun(const Strings& command) {
  const Finished run = RunCommand(command);
  if (run.status != 0) throw std::runtime_error(command[0] + ": " + run.out + run.err);
}

/// Who makes the stores, and how.
struct Maker {
  Runtime runtime = DefaultRuntime();
  std::string type = "PKCS12";
  /// With the RC2 and 3DES that every keytool used until 2021.
  bool legacy = false;

  [[nodiscard]] std::string Name() const { return runtime.Name() + type + (legacy ? "Legacy" : ""); }
};

void PrintTo(const Maker& maker, std::ostream* out) { *out << maker.Name(); }

std::vector<Maker> Makers() {
  std::vector<Maker> makers;
  for (const Runtime& runtime : Runtimes({Gc::kSerial}, {8, 25})) {
    makers.insert(makers.end(), {{runtime, "JKS"}, {runtime, "PKCS12", runtime.jdk.version == 8}});
  }
  return makers;
}

class KeyStores : public testing::Test {
 protected:
  void Keytool(const std::string& store, const Strings& arguments) const {
    Strings command = {maker_.runtime.jdk.Tool("keytool"), "-J-XX:TieredStopAtLevel=1"};
    if (maker_.legacy) command.emplace_back("-J-Dkeystore.pkcs12.legacy");
    command.insert(command.end(), arguments.begin(), arguments.end());
    command.insert(command.end(), {"-keystore", files_ / store, "-storetype", maker_.type, "-storepass", kPassword});
    MustRun(command);
  }

  /// A self-signed key, whose certificate is then in ALIAS.crt.
  void Generate(const std::string& store, const std::string& alias, const std::string& algorithm = "EC") const {
    Keytool(store, {"-genkeypair", "-alias", alias, "-keyalg", algorithm, "-keypass", kPassword, "-dname",
                    "CN=" + alias, "-ext", "san=ip:127.0.0.1"});
    Keytool(store, {"-exportcert", "-rfc", "-alias", alias, "-file", files_ / (alias + ".crt")});
  }

  /// A key under "ca" by way of an intermediate, with the whole chain.
  void ImportWithChain(const std::string& store, const std::string& alias) const {
    files_.Issue("middle");
    files_.Issue(alias, "middle");
    const std::string links = dir_.Write("links", ReadFile(files_ / "middle.crt") + ReadFile(files_ / "ca.crt"));
    MustRun({"openssl", "pkcs12", "-export", "-name", alias, "-in", files_ / (alias + ".crt"), "-inkey",
             files_ / (alias + ".key"), "-certfile", links, "-passout", std::string("pass:") + kPassword, "-out",
             dir_ / "p12"});
    Keytool(store, {"-importkeystore", "-srckeystore", dir_ / "p12", "-srcstorepass", kPassword});
  }

  [[nodiscard]] std::string Store(const std::string& key, const std::string& file) const {
    return key + ": {filename: " + (files_ / file) + ", password: " + kPassword + "}";
  }

  std::string Write(const std::string& ssl) const { return dir_.Write("a.yaml", "httpServer: {ssl: {" + ssl + "}}"); }

  Jvm& Start(const std::string& ssl, JvmOptions options = {.through_jar = true}) {
    options.argument = port_.address() + ":" + Write(ssl);
    return jvm_.emplace(maker_.runtime, options);
  }

  /// Of a client that trusts only `anchor`.
  [[nodiscard]] int Status(const std::string& anchor, Strings options = {}) const {
    options.insert(options.end(), {"--cacert", files_ / (anchor + ".crt")});
    return Curl("https://" + port_.address() + "/metrics", options);
  }

  [[nodiscard]] Strings As(const std::string& client) const {
    return {"--cert", files_ / (client + ".crt"), "--key", files_ / (client + ".key")};
  }

  void ExpectRefusal(const std::string& ssl, const std::string& complaint) {
    Jvm& jvm = Start(ssl);
    EXPECT_FALSE(Connection(port_.number()).connected()) << ssl;
    EXPECT_THAT(jvm.process().Stderr(), MatchesRegex("jvm_exporter: [^\n]*\\(nothing is served\\)\n"));
    EXPECT_THAT(jvm.process().Stderr(), testing::AllOf(HasSubstr(complaint), Not(HasSubstr(kPassword))));
  }

  Maker maker_;
  Certificates files_;
  TempDir dir_;
  ReservedPort port_;
  std::optional<Jvm> jvm_;
};

class EachKindOfStore : public KeyStores, public testing::WithParamInterface<Maker> {
  void SetUp() override { maker_ = GetParam(); }
};
GTEST_ALLOW_UNINSTANTIATED_PARAMETERIZED_TEST(EachKindOfStore);
INSTANTIATE_TEST_SUITE_P(On, EachKindOfStore, testing::ValuesIn(Makers()),
                         [](const auto& info) { return info.param.Name(); });

TEST_P(EachKindOfStore, ServesTheKeyOfTheAliasWithItsChain) {
  Generate("keys", "other", "RSA");
  ImportWithChain("keys", "server");
  Jvm& jvm = Start(Store("keyStore", "keys") + ", certificate: {alias: Server}");
  EXPECT_EQ(Status("ca"), 200);
  EXPECT_EQ(Status("other"), 0);
  EXPECT_EQ(Curl(port_.address() + "/metrics"), 400);
  EXPECT_EQ(jvm.Exit(), 0);
  EXPECT_EQ(jvm.process().Stderr(), "");

  Start(Store("keyStore", "keys") + ", certificate: {alias: other}");
  EXPECT_EQ(Status("other"), 200);

  ExpectRefusal(Store("keyStore", "keys") + ", certificate: {alias: third}",
                "set certificate.alias to one of its keys");
  ExpectRefusal("keyStore: {filename: " + (files_ / "keys") + ", password: hunter22}", "the password is wrong");
}

TEST_P(EachKindOfStore, TrustsWhomJavaWould) {
  ImportWithChain("both", "server");
  files_.Issue("clients", "");
  files_.Issue("client", "clients");
  files_.Issue("sibling", "middle");
  Keytool("both", {"-importcert", "-noprompt", "-alias", "clients", "-file", files_ / "clients.crt"});
  Start("mutualTLS: true, " + Store("keyStore", "both") + ", " + Store("trustStore", "both"));
  EXPECT_EQ(Status("ca", As("client")), 200);
  EXPECT_EQ(Status("ca", As("server")), 200);
  EXPECT_EQ(Status("ca", As("sibling")), 0);
  EXPECT_EQ(Status("ca"), 403);
}

TEST_F(KeyStores, AreByDefaultThoseOfTheJvm) {
  ImportWithChain("both", "server");
  const Strings flags = {"-Djavax.net.ssl.keyStore=both", std::string("-Djavax.net.ssl.keyStorePassword=") + kPassword,
                         "-Djavax.net.ssl.trustStore=" + (files_ / "both")};
  for (const bool through_jar : {true, false}) {
    Start("mutualTLS: true, trustStore: {password: '${WORD}'}, certificate: {alias: any}",
          {.flags = flags,
           .through_jar = through_jar,
           .launcher = {"env", "--chdir", files_ / ""},
           .environment = {std::string("WORD=") + kPassword}});
    EXPECT_EQ(Status("ca", As("server")), 200);
    EXPECT_EQ(Status("ca"), 403);
  }
}

TEST_F(KeyStores, OfferOnlyTheProtocolsAndCiphersThatAreNamed) {
  Generate("keys", "server");
  const std::string store = Store("keyStore", "keys");
  const auto tls12 = [](const char* cipher) { return Strings{"--tls-max", "1.2", "--ciphers", cipher}; };
  const auto tls13 = [](const char* cipher) { return Strings{"--tlsv1.3", "--tls13-ciphers", cipher}; };
  const auto served = [&](const std::string& keys) {
    Start(store + ", " + keys);
    return std::vector{
        Status("server", tls12("ECDHE-ECDSA-AES128-GCM-SHA256")), Status("server", tls12("ECDHE-ECDSA-AES256-SHA384")),
        Status("server", tls13("TLS_AES_128_GCM_SHA256")), Status("server", tls13("TLS_AES_256_GCM_SHA384"))};
  };
  using testing::ElementsAre;
  EXPECT_THAT(served("protocols: 'TLSv1.1, TLSv1.2'"), ElementsAre(200, 0, 0, 0));
  EXPECT_THAT(served("protocols: TLSv1.3"), ElementsAre(0, 0, 200, 200));
  EXPECT_THAT(served("ciphers: TLS_AES_256_GCM_SHA384"), ElementsAre(0, 0, 0, 200));
  EXPECT_THAT(served("ciphers: 'TLS_ECDHE_ECDSA_WITH_AES_256_CBC_SHA384,TLS_EMPTY_RENEGOTIATION_INFO_SCSV'"),
              ElementsAre(0, 200, 0, 0));
  ExpectRefusal(store + ", protocols: TLSv1.2, ciphers: 'TLS_AES_256_GCM_SHA384,TLS_RSA_WITH_NULL_SHA'",
                "none of these");
}

TEST_F(KeyStores, AreReadAgainWhenTheyChangeAndOutlastABadEdit) {
  Generate("keys", "first");
  Generate("renewed", "second");
  files_.Issue("client");
  Keytool("trust", {"-importcert", "-noprompt", "-alias", "ca", "-file", files_ / "ca.crt"});
  Jvm& jvm = Start("mutualTLS: true, " + Store("keyStore", "keys") + ", " + Store("trustStore", "trust"));
  EXPECT_EQ(Status("first", As("client")), 200);
  fs::rename(files_ / "renewed", files_ / "keys");
  EXPECT_EQ(Status("second", As("client")), 200);

  const auto await = [&](const std::string& text) {
    WaitUntil(text, [&] { return jvm.process().Stderr().find(text) != std::string::npos; });
  };
  Write(Store("keyStore", "keys"));
  await("a restart is needed for asking less of client certificates");
  dir_.Write("a.yaml", "httpServer: {}");
  await("a restart is needed for removing TLS");
  EXPECT_EQ(Status("second", As("client")), 200);
  EXPECT_EQ(Status("second"), 403);

  fs::copy_file(files_ / "keys", files_ / "trust", fs::copy_options::overwrite_existing);
  EXPECT_EQ(Status("second", As("client")), 0);
  fs::resize_file(files_ / "keys", 100);
  EXPECT_EQ(Status("second"), 403);
  await("the previous certificate stays in use");
}

TEST_F(KeyStores, ThatCannotServeSayWhy) {
  maker_.type = "JKS";
  Generate("dsa", "dsa", "DSA");
  Keytool("locked", {"-genkeypair", "-keyalg", "EC", "-keypass", "another", "-dname", "CN=a"});
  Keytool("trust", {"-importcert", "-noprompt", "-file", files_ / "ca.crt"});
  ExpectRefusal("certificate: {alias: a}", "keyStore has no filename");
  ExpectRefusal("keyStore: {filename: a}", "keyStore has no password");
  ExpectRefusal(Store("keyStore", "missing"), "No such file");
  ExpectRefusal(Store("keyStore", "ca.crt"), "neither a JKS nor a PKCS12");
  ExpectRefusal(Store("keyStore", "trust"), "it has no key");
  ExpectRefusal(Store("keyStore", "locked"), "the key's password is not the store's");
  ExpectRefusal(Store("keyStore", "dsa"), "the key is DSA");
}

}  // namespace
}  // namespace jvm_exporter::test
