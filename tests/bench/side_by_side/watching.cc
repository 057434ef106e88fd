// What a JVM spends on being scraped every 15 s, once its exporter is warm. All runs of a trial go on at once.

#include <atomic>
#include <chrono>
#include <stdexcept>
#include <thread>

#include "tests/bench/side_by_side/trials.h"
#include "tests/support/process_use.h"
#include "tests/support/servers.h"

namespace jvm_exporter::test {
namespace {

using namespace std::chrono_literals;
using Clock = std::chrono::steady_clock;

constexpr int kIntervals = 9;
constexpr auto kInterval = 15s;

/// Scrapes at one moment would warm the caches for each other.
Clock::time_point AfterTheWarmUp() {
  static std::atomic<int> runs = 0;
  return Clock::now() + 70s + runs++ * 430ms % kInterval;
}

/// In the median interval, since now and then the JIT still compiles a part of jmx_exporter, which in the long run it
/// will not.
double PercentOfACore(const Entrant& entrant, Clock::time_point start, const std::function<double()>& cpu_seconds) {
  if (Clock::now() > start - 10s) throw std::runtime_error("the machine is too slow for all the JVMs to warm up");
  std::this_thread::sleep_until(start);
  std::vector<double> seconds;
  for (int i = 1; i <= kIntervals; ++i) {
    const double before = cpu_seconds();
    entrant.Scrape();
    std::this_thread::sleep_until(start + i * kInterval);
    seconds.push_back(cpu_seconds() - before);
  }
  // Ending 10,000 threads would disturb the runs that are still measuring.
  std::this_thread::sleep_for(kInterval);
  return Median(seconds) / static_cast<double>(kInterval.count()) * 100;
}

/// An application at work would drown the difference, so this leaves it out, and with it what jmx_exporter costs the
/// compilers and the collector. Its listener to collections runs on the JVM's Notification Thread.
double InTheExportersThreads(const Entrant& entrant, Clock::time_point start) {
  return PercentOfACore(entrant, start, [&] {
    double seconds = 0;
    for (const char* name : {"jvmexp", "prometheus-", "HTTP-Dispatcher", "idle-timeout", "Notification Th"})
      seconds += CpuSecondsOf(entrant.pid(), name);
    return seconds;
  });
}

}  // namespace

Figures InAll(const Contender& contender, int threads, const std::string& config, const std::string& work) {
  if (contender.exporter == Exporter::kPeer && threads > 100) return {};
  const Clock::time_point start = AfterTheWarmUp();
  Entrant entrant(contender, {.config = config});
  entrant.jvm().Run("Load.park " + std::to_string(std::min(threads, 100)));
  entrant.Scrape(1'500);
  entrant.jvm().Run("Load.park " + std::to_string(threads - std::min(threads, 100)));
  if (!work.empty()) entrant.jvm().Run(work);
  double percent = 0;
  const double heap = entrant.AllocatedBytes(
      [&] { percent = PercentOfACore(entrant, start, [&] { return CpuSeconds(entrant.pid()); }); });
  const std::string with = " with " + std::to_string(threads) + " threads" + (config.empty() ? "" : " and a file") +
                           (work.empty() ? "" : ", allocating");
  Figures figures = {{"CPU in all" + with + ", % of a core", percent}};
  if (work.empty() && config.empty()) figures.emplace_back("Java heap in all" + with + ", KB", heap / 1000);
  return figures;
}

Figures WhileCollecting(const Contender& contender, Gc gc) {
  if (contender.exporter == Exporter::kNone) return {};
  const Clock::time_point start = AfterTheWarmUp();
  Entrant entrant(contender, {.flags = {"-Xmn32m"}}, gc);
  entrant.jvm().Run("Load.park 100");
  entrant.Scrape(1'500);
  entrant.jvm().Run("Load.serve");
  return {{"CPU of its threads at 30 MiB/s on " + Runtime{contender.jdk, gc}.Name() + ", % of a core",
           InTheExportersThreads(entrant, start)}};
}

Figures WhileTomcatServes(const Contender& contender) {
  if (contender.exporter == Exporter::kNone) return {};
  const Clock::time_point start = AfterTheWarmUp();
  Entrant entrant(contender, WithServers(""));
  StartApplication(entrant.jvm(), "tomcat", 0);
  entrant.Scrape(1'500);
  const TempDir files;
  RunCommand(WrkOnTomcat(entrant, {"-c4", "-d15s"}));
  Process wrk(WrkOnTomcat(entrant, {"-c4", "-d300s", "-s", files.Write("pace.lua", "function delay() return 8 end")}),
              {});
  const double percent = InTheExportersThreads(entrant, start);
  if (!wrk.Running()) throw std::runtime_error("wrk says: " + wrk.Stdout() + wrk.Stderr());
  return {{"CPU of its threads in Tomcat under paced requests, % of a core", percent}};
}

}  // namespace jvm_exporter::test
