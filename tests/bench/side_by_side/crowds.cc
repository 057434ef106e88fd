// The server under clients that are too many, or that hang. Only ours is measured.

#include <atomic>
#include <chrono>
#include <list>
#include <stdexcept>

#include "tests/bench/side_by_side/trials.h"
#include "tests/support/credentials.h"
#include "tests/support/faults.h"
#include "tests/support/process_use.h"

namespace jvm_exporter::test {
namespace {

using namespace std::chrono_literals;
using Clock = std::chrono::steady_clock;

double MillisOf(const std::function<void()>& work) {
  const Clock::time_point start = Clock::now();
  work();
  return std::chrono::duration<double, std::milli>(Clock::now() - start).count();
}

/// The first record that a real client sends.
std::string RealClientHello() {
  return RunCommand({"/usr/bin/python3", "-c", R"(
import ssl, sys
sent = ssl.MemoryBIO()
try: ssl.create_default_context().wrap_bio(ssl.MemoryBIO(), sent, server_hostname="localhost").do_handshake()
except ssl.SSLWantReadError: sys.stdout.buffer.write(sent.read()))"})
      .out;
}

}  // namespace

Figures EagerClients(const Contender& contender) {
  if (contender.exporter != Exporter::kOurs) return {};
  const Entrant entrant(contender);
  const std::uint16_t port = entrant.port().number();
  std::atomic<int> refused = 0;
  const auto ask = [&](const char* path) {
    refused += Get(port, path, "Accept-Encoding: gzip\r\n").status != 200 ? 1 : 0;
  };
  double slowest_check = 0, cpu = 0, wall = 0;
  {
    const Load load(200, [&](int /*client*/) { ask("/metrics"); });
    wall = MillisOf([&] {
      cpu = entrant.CpuMillis([&] {
        for (int i = 0; i < 100; ++i, std::this_thread::sleep_for(100ms)) {
          slowest_check = std::max(slowest_check, MillisOf([&] { ask("/-/healthy"); }));
        }
      });
    });
  }
  return {{"200 eager clients: cores", cpu / wall},
          {"200 eager clients: slowest health check, ms", slowest_check},
          {"200 eager clients: requests refused", refused}};
}

Figures HungHandshakes(const Contender& contender) {
  if (contender.exporter != Exporter::kOurs) return {};
  const Certificates files;
  files.Issue("server");
  const ReservedPort port;
  const TempDir dir;
  const std::string config = dir.Write(
      "a.yaml", "tls_server_config: {cert_file: " + files / "server.crt" + ", key_file: " + files / "server.key" + "}");
  Jvm jvm(DefaultRuntime(), {.argument = port.address() + ":" + config});
  const auto scrape = [&] {
    const Finished curl = RunCommand(
        {"curl", "--noproxy", "*", "--fail", "--cacert", files / "ca.crt", "https://" + port.address() + "/metrics"});
    if (curl.status != 0) throw std::runtime_error(curl.err);
  };
  scrape();
  const auto threads = static_cast<double>(ThreadsNamed(jvm.process().pid(), "jvmexp"));
  const std::string hello = RealClientHello();
  std::list<Connection> clients;
  for (int i = 0; i < 50; ++i) clients.emplace_back(port.number()).Send(hello);
  return {{"Threads with TLS", threads}, {"A scrape behind 50 hung handshakes, ms", MillisOf(scrape)}};
}

}  // namespace jvm_exporter::test
