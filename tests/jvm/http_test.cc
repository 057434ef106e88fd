#include <fcntl.h>
#include <gmock/gmock.h>

#include <csignal>
#include <filesystem>

#include "tests/support/credentials.h"
#include "tests/support/jvm.h"
#include "tests/support/prometheus.h"
#include "tests/support/wait.h"

namespace jvm_exporter::test {
namespace {

namespace fs = std::filesystem;
using testing::HasSubstr;

fs::path Proc(Jvm& jvm) { return fs::path("/proc") / std::to_string(jvm.process().pid()); }

/// The number after "`key`:" in a file of procfs.
std::uint64_t ProcField(const fs::path& file, const std::string& key, int base = 10) {
  const std::string text = ReadFile(file);
  return std::stoull(text.substr(text.find("\n" + key + ":") + key.size() + 2), nullptr, base);
}

/// The fdinfo files of the sockets and epoll instances that a JVM has opened.
std::vector<fs::path> Sockets(Jvm& jvm) {
  std::vector<fs::path> sockets;
  for (const fs::path& link : fs::directory_iterator(Proc(jvm) / "fd")) {
    std::error_code closed;
    const std::string target = fs::read_symlink(link, closed);
    if (std::stoi(link.filename()) > 2 && (target.starts_with("socket:") || target.ends_with("[eventpoll]"))) {
      sockets.push_back(Proc(jvm) / "fdinfo" / link.filename());
    }
  }
  return sockets;
}

/// The listener, the claim on its port, and the lobby's epoll instance.
constexpr std::size_t kSocketsAtRest = 3;

/// The folder in procfs of a thread with that name.
fs::path Thread(Jvm& jvm, const std::string& name) {
  fs::path found;
  WaitUntil(name, [&] {
    for (const fs::path& task : fs::directory_iterator(Proc(jvm) / "task")) {
      if (ReadFile(task / "comm") == name + "\n") found = task;
    }
    return !found.empty();
  });
  return found;
}

TEST(Http, TwoJvmsOnOnePortBothRunAndTheSecondTakesOver) {
  Jvm first;
  Jvm second(DefaultRuntime(), {.flags = {"-Xmx64m"}, .argument = first.port().address()});
  const fs::path retrier = Thread(second, "jvmexp-bind") / "status";
  const std::uint64_t naps = ProcField(retrier, "voluntary_ctxt_switches");
  WaitUntil("two more attempts", [&] { return ProcField(retrier, "voluntary_ctxt_switches") >= naps + 2; });
  EXPECT_EQ(first.Scrape().Value("jvm_memory_max_bytes", {{"area", "heap"}}), 256 * kMiB);

  EXPECT_EQ(first.Exit(), 0);
  WaitUntil("the second JVM's metrics", [&] {
    return Scrape(Get(first.port().number(), "/metrics").body).Sum("jvm_memory_max_bytes", {{"area", "heap"}}) ==
           64 * kMiB;
  });
  EXPECT_EQ(second.Exit(), 0);
  EXPECT_EQ(first.process().Stderr(), "");
  EXPECT_THAT(second.process().Stderr(), testing::MatchesRegex("jvm_exporter: [^\n]*already in use[^\n]*\n"));
}

TEST(Http, AThousandAbandonedRequestsLeaveNoDescriptor) {
  Jvm jvm;
  const Strings requests = {"", "GET /metr", "GET /metrics HTTP/1.1\r\n\r\n",
                            "POST /metrics HTTP/1.1\r\nContent-Length: 99\r\n\r\nx"};
  for (std::size_t i = 0; i < 1000; ++i) Connection(jvm.port().number()).Send(requests[i % requests.size()]);
  EXPECT_TRUE(jvm.Scrape().Has("jvm_memory_used_bytes"));
  WaitUntil("the sockets to be closed", [&] { return Sockets(jvm).size() == kSocketsAtRest; });
  EXPECT_EQ(jvm.process().Stderr(), "");
}

TEST(Http, LeavesSignalsAndChildrenAloneAndDoesNotHoldUpAnExit) {
  Jvm jvm;
  Jvm bare(DefaultRuntime(), {.agent = false});
  for (const std::string key : {"SigIgn", "SigCgt", "SigBlk"}) {
    EXPECT_EQ(ProcField(Proc(jvm) / "status", key, 16), ProcField(Proc(bare) / "status", key, 16)) << key;
  }
  for (const std::string name : {"jvmexp-accept", "jvmexp-lobby", "jvmexp-http", "jvmexp-native"}) {
    const std::uint64_t blocked = ProcField(Thread(jvm, name) / "status", "SigBlk", 16);
    for (const int signal : {SIGQUIT, SIGTERM, SIGPIPE}) EXPECT_TRUE(blocked >> (signal - 1) & 1) << name << signal;
    EXPECT_FALSE(blocked >> (SIGSEGV - 1) & 1);
  }

  WaitUntil("the fixture's scrapes to end", [&] { return Sockets(jvm).size() == kSocketsAtRest; });
  const Connection client(jvm.port().number());
  client.Send("GET /metrics HTTP/1.1\r\n");
  WaitUntil("the client to be accepted", [&] { return Sockets(jvm).size() == kSocketsAtRest + 1; });
  for (const fs::path& socket : Sockets(jvm)) EXPECT_TRUE(ProcField(socket, "flags", 8) & O_CLOEXEC);
  EXPECT_EQ(jvm.Exit(), 0);
  EXPECT_EQ(client.ReadAll(), "");
}

TEST(Http, SleepsWhileDescriptorsAreGoneAndThenAnswers) {
  Jvm jvm(DefaultRuntime(), {.launcher = {"prlimit", "--nofile=128"}});
  WaitUntil("the fixture's scrapes to end", [&] { return Sockets(jvm).size() == kSocketsAtRest; });
  jvm.Run("Descriptors.exhaust");
  // Below every number in use, so that a descriptor which the JVM or the sampler frees cannot be taken.
  const auto limit = [&jvm](const std::string& soft) {
    return RunCommand({"prlimit", "--pid", std::to_string(jvm.process().pid()), "--nofile=" + soft + ":"}).status;
  };
  ASSERT_EQ(limit("3"), 0);

  const fs::path thread = Thread(jvm, "jvmexp-accept");
  const auto cpu_nanoseconds = [&thread] { return std::stoll(ReadFile(thread / "schedstat")); };
  const auto naps = [&thread] { return ProcField(thread / "status", "voluntary_ctxt_switches"); };
  const auto [cpu_before, naps_before] = std::pair(cpu_nanoseconds(), naps());
  const Connection client(jvm.port().number());
  client.Send("GET /metrics HTTP/1.0\r\n\r\n");
  WaitUntil("five naps between attempts", [&] { return naps() >= naps_before + 5; });
  EXPECT_LT(cpu_nanoseconds() - cpu_before, 100'000'000);

  ASSERT_EQ(limit("128"), 0);
  jvm.Run("Descriptors.release");
  EXPECT_THAT(client.ReadAll(), HasSubstr("\njvm_memory_used_bytes{"));
  EXPECT_TRUE(jvm.Scrape().Has("jvm_memory_used_bytes"));
}

TEST(Https, PrometheusScrapesOverMutualTlsWithAPassword) {
  const Certificates files;
  files.Issue("server");
  files.Issue("client");
  const TempDir folder;
  const ReservedPort port;
  const std::string config =
      folder.Write("config.yaml", "legacy_names: true\nbasic_auth_users: {prom: \"" + std::string(kSecretHash) +
                                      "\"}\n" + files.ServerConfig(files.CheckingClients() + ", min_version: TLS13"));
  Jvm jvm(DefaultRuntime(), {.argument = port.address() + ":" + config});
  const auto job = [&](const std::string& identity) {
    return PrometheusOptions{.targets = {port.address()},
                             .scrape_config =
                                 "scheme: https\nbasic_auth: {username: prom, password: secret}\n"
                                 "tls_config: {ca_file: " +
                                 files / "ca.crt" + identity + "}"};
  };
  const Prometheus known(job(", cert_file: " + files / "client.crt" + ", key_file: " + files / "client.key"));
  const Prometheus anonymous(job(""));

  EXPECT_EQ(known.QueryUntil(R"(jvm_memory_bytes_max{area="heap"})").at(0).value, 256 * kMiB);
  known.QueryUntil("jvm_classes_loaded > 0 and jvm_classes_loaded_total > 0");
  WaitUntil("a refusal", [&] { return anonymous.ScrapeErrors().find("403") != std::string::npos; });
  EXPECT_EQ(jvm.Exit(), 0);
  EXPECT_EQ(jvm.process().Stderr(), "");
}

TEST(Https, NothingIsServedIfTlsCannotStart) {
  const TempDir folder;
  const ReservedPort port;
  folder.Write("a.key", "-----BEGIN PRIVATE KEY-----\nSECRETSECRET\n-----END PRIVATE KEY-----\n");
  const std::string config = folder.Write("config.yaml", "tls_server_config: {cert_file: a.key, key_file: a.key}");
  Jvm jvm(DefaultRuntime(), {.argument = port.address() + ":" + config});
  EXPECT_FALSE(Connection(port.number()).connected());
  EXPECT_EQ(jvm.Exit(), 0);
  EXPECT_THAT(jvm.process().Stderr(), testing::MatchesRegex("jvm_exporter: [^\n]*cert_file[^\n]*\n"));
  EXPECT_THAT(jvm.process().Stderr(), testing::Not(HasSubstr("SECRET")));

  // Not in a JVM, whose launcher may bring an OpenSSL of its own ahead of the library path.
  folder.Write("lib/libssl.so.3", "not a library");
  const Finished host = RunCommand({CliPath(), "host", "--web.listen-address", port.address(), "--config.file", config},
                                   "", {"LD_LIBRARY_PATH=" + folder / "lib"});
  EXPECT_EQ(host.status, 1);
  EXPECT_THAT(host.err, HasSubstr("TLS needs OpenSSL 3"));
}

}  // namespace
}  // namespace jvm_exporter::test
