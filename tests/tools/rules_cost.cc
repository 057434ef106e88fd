// What a rule file costs with this exporter and with jmx_exporter, each in a JVM of its own, scraped by turns.

#include <algorithm>
#include <chrono>
#include <cstdio>
#include <iostream>
#include <regex>

#include "tests/support/process_use.h"
#include "tests/support/servers.h"
#include "tests/support/wait.h"

namespace jvm_exporter::test {
namespace {

constexpr const char* kUsage = "usage: scripts/compare --cost PEER_JAR RULE_FILE APPLICATION [PARTITIONS [cache]]";
constexpr int kRounds = 5;

struct Contender {
  ReservedPort peer_port;
  std::optional<Jvm> jvm;
  std::uint16_t port = 0;
  /// In a round.
  int scrapes = 0;
  double first_ms = 0, resident_before = 0;
  std::vector<double> cpu_ms, heap_mb;

  void Scrape() const {
    const HttpReply reply = Get(port, "/metrics", "Accept: application/openmetrics-text\r\nAccept-Encoding: gzip\r\n");
    if (reply.status != 200) throw std::runtime_error("a scrape failed: " + reply.body.substr(0, 500));
  }

  double Allocated() { return std::stod(jvm->Run("Truth.allocatedBytes")) / 1e6; }

  void Round(bool advances) {
    double cpu = 0;
    const double allocated = Allocated();
    for (int i = 0; i < scrapes; ++i) {
      if (advances) jvm->Run("KafkaLike.advance 150");
      const double before = CpuSeconds(jvm->process().pid());
      Scrape();
      cpu += CpuSeconds(jvm->process().pid()) - before;
    }
    cpu_ms.push_back(1e3 * cpu / scrapes);
    heap_mb.push_back((Allocated() - allocated) / scrapes);
  }
};

double Median(std::vector<double> values) {
  std::ranges::sort(values);
  return values[values.size() / 2];
}

void PrintRow(const char* what, double ours, double peer) {
  std::printf("%-42s ours %9.3f  jmx_exporter %9.3f  share 1/%.0f\n", what, ours, peer, peer / ours);
}

void Run(const Strings& arguments) {
  if (arguments.size() < 3) throw std::runtime_error(kUsage);
  const std::string rules = ReadFile(arguments[1]);
  const TempDir files;
  const std::regex rule_start(R"((^|\n)( *)- pattern)");
  const std::string peers =
      arguments.size() > 4 ? std::regex_replace(rules, rule_start, "$1$2- cache: true\n$2  pattern") : rules;
  std::array<Contender, 2> both;
  auto& [ours, peer] = both;
  for (Contender& one : both) {
    JvmOptions options = WithServers(rules);
    // A heap that is touched beforehand leaves the growth of resident memory to what is native.
    options.flags.insert(options.flags.end(), {"-Xms1g", "-Xmx1g", "-XX:+AlwaysPreTouch"});
    options.agent = &one == &ours;
    options.argument = "127.0.0.1:" + std::to_string(one.port = one.peer_port.number()) + ":" + arguments[1];
    if (!options.agent)
      options.flags.push_back("-javaagent:" + arguments[0] + "=" + one.peer_port.address() + ":" +
                              files.Write("peer.yaml", peers));
    Jvm& jvm = one.jvm.emplace(DefaultRuntime(), options);
    StartApplication(jvm, arguments[2], arguments.size() > 3 ? std::stoi(arguments[3]) : 30);
    jvm.Run("Heap.gc 1");
    std::this_thread::sleep_for(std::chrono::seconds(2));
    one.resident_before = ResidentMiB(jvm.process().pid());
    const double before = CpuSeconds(jvm.process().pid());
    one.Scrape();
    one.first_ms = 1e3 * (CpuSeconds(jvm.process().pid()) - before);
    // Warm: up to 300 scrapes, in at most 20 s.
    const auto start = std::chrono::steady_clock::now();
    for (; one.scrapes < 300 && std::chrono::steady_clock::now() - start < std::chrono::seconds(20); ++one.scrapes)
      one.Scrape();
    one.scrapes = std::max(one.scrapes / 10, 1);
  }
  for (int round = 0; round < kRounds; ++round) {
    for (Contender& one : both) one.Round(arguments[2] == "kafka-like");
  }
  PrintRow("CPU for a warm scrape, ms", Median(ours.cpu_ms), Median(peer.cpu_ms));
  PrintRow("Java heap for a warm scrape, MB", Median(ours.heap_mb), Median(peer.heap_mb));
  PrintRow("CPU for the first scrape, ms", ours.first_ms, peer.first_ms);
  const auto grown = [](Contender& one) { return ResidentMiB(one.jvm->process().pid()) - one.resident_before; };
  PrintRow("Memory outside the heap since then, MiB", grown(ours), grown(peer));
}

}  // namespace
}  // namespace jvm_exporter::test

int main(int argc, char** argv) try {
  jvm_exporter::test::Run({argv + 1, argv + argc});
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 2;
}
