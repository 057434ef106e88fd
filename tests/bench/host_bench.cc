// Host mode with many JVMs: copies of real PerfData files under a made-up procfs, each in a cgroup of its own.
// Run one size at a time (--benchmark_filter=/500/) for its peak memory, which is that of the whole process.

#include <benchmark/benchmark.h>

#include <memory>
#include <string>

#include "exporter/cli/serve.h"
#include "exporter/http/web_server.h"
#include "hooks/host/host.h"
#include "hooks/process/fields.h"
#include "tests/support/configs.h"
#include "tests/support/fake_procfs.h"
#include "tests/support/process.h"

namespace jvm_exporter::test {
namespace {

struct Machine {
  explicit Machine(int count) : jvms(count) {
    for (int pid = 1; pid <= jvms; ++pid) {
      procfs.Add(pid, {.perf_data = RealPerfData(pid % 2 == 0 ? "g1" : "serial"), .cgroup = "/" + std::to_string(pid)});
    }
    host.Discover();
  }

  int jvms;
  FakeProcfs procfs;
  Host host{HostSettings(), procfs.path()};
};

/// The library calls a benchmark several times over, and a machine takes long to make.
Host& HostWith(std::int64_t jvms) {
  static std::unique_ptr<Machine> machine;
  if (!machine || machine->jvms != jvms) {
    machine.reset();
    machine = std::make_unique<Machine>(jvms);
  }
  return machine->host;
}

/// Over HTTP. The client is another process, so that the time and memory are the server's.
void Scrape(benchmark::State& state, const char* encoding) {
  // A server for each scrape, which so never waits for the budget that the one before has spent.
  const auto scrape = [&host = HostWith(state.range())](const std::string& asked, const std::string& filter) {
    const WebServer server({.listen = {"127.0.0.1", 0}}, host, BusyPort::kFail);
    const std::string url = "127.0.0.1:" + std::to_string(server.port()) + "/metrics";
    return std::stol(
        RunCommand({"sh", "-c", "curl -s --noproxy '*' -H Accept-Encoding:" + asked + " " + url + " | " + filter}).out);
  };
  if (scrape("identity", "grep -c ^jvm_threads_current") != state.range())
    return state.SkipWithError("a JVM is missing");
  long bytes = 0;
  for ([[maybe_unused]] auto iteration : state) bytes = scrape(encoding, "wc -c");
  state.counters["body_MiB"] = static_cast<double>(bytes) / (1 << 20);
  state.counters["peak_MiB"] = static_cast<double>(CountField(ReadFile("/proc/self/status"), "VmHWM").value()) / 1024;
}

void Repeat(benchmark::State& state, void (Host::*step)()) {
  Host& host = HostWith(state.range());
  for ([[maybe_unused]] auto iteration : state) (host.*step)();
}

}  // namespace
}  // namespace jvm_exporter::test

int main(int argc, char** argv) {
  using namespace jvm_exporter;
  PrepareForManyJvms();
  for (const int jvms : {500, 5000}) {
    for (auto* each : {benchmark::RegisterBenchmark("HostScrape", test::Scrape, "identity"),
                       benchmark::RegisterBenchmark("HostScrapeGzip", test::Scrape, "gzip"),
                       benchmark::RegisterBenchmark("HostPoll", test::Repeat, &Host::Poll),
                       benchmark::RegisterBenchmark("HostDiscover", test::Repeat, &Host::Discover)}) {
      each->Arg(jvms)->Unit(benchmark::kMillisecond)->MeasureProcessCPUTime()->UseRealTime()->MinTime(2);
    }
  }
  benchmark::Initialize(&argc, argv);
  benchmark::RunSpecifiedBenchmarks();
  benchmark::Shutdown();
}
