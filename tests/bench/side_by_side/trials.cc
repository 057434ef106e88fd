#include "tests/bench/side_by_side/trials.h"

#include <algorithm>
#include <chrono>
#include <cmath>
#include <list>
#include <thread>

#include "tests/support/freezer.h"
#include "tests/support/process_use.h"

namespace jvm_exporter::test {
namespace {

using namespace std::chrono_literals;
using Clock = std::chrono::steady_clock;

constexpr int kScrapes = 300;

double MillisSince(Clock::time_point start, Clock::time_point end = Clock::now()) {
  return std::chrono::duration<double, std::milli>(end - start).count();
}

double CpuMillis(const Entrant& entrant, const std::function<void()>& during) {
  const double before = CpuSeconds(entrant.pid());
  during();
  return (CpuSeconds(entrant.pid()) - before) * 1000;
}

double AllocatedBytes(Entrant& entrant, const std::function<void()>& during) {
  entrant.jvm().Run("Load.allocatedByOthers");
  const double before = std::stod(entrant.jvm().Run("Load.allocatedByOthers"));
  during();
  return std::stod(entrant.jvm().Run("Load.allocatedByOthers")) - before;
}

Figures StartUp(const Contender& contender) {
  const ReservedPort port;
  const TempDir files;
  Strings command = contender.Flags(port, files);
  command.insert(command.begin(), DefaultRuntime().jdk.Tool("java"));
  command.insert(command.end(), {"-cp", WorkloadJar(), "Load"});
  const Clock::time_point start = Clock::now();
  const Clock::time_point main(std::chrono::nanoseconds(std::stoll(RunCommand(command).out)));
  return {{"Time to main, ms", MillisSince(start, main)}};
}

Figures Footprint(const Contender& contender) {
  const TempDir files;
  Entrant entrant(contender, {.flags = {"-Xlog:class+load:file=" + (files / "classes")}});
  const double cpu = CpuMillis(entrant, [&] { entrant.Scrape(kScrapes); });
  const double resident = ResidentMiB(entrant.pid());
  const auto classes = static_cast<double>(std::ranges::count(ReadFile(files / "classes"), '\n'));
  const double heap = AllocatedBytes(entrant, [&] { entrant.Scrape(kScrapes); });
  const Clock::time_point end = Clock::now();
  entrant.jvm().process().CloseInput();
  while (entrant.jvm().process().Running()) std::this_thread::sleep_for(100us);
  return {{"Time to exit, ms", MillisSince(end)},
          {"Resident memory after 300 scrapes, MiB", resident},
          {"CPU for a scrape, ms", cpu / kScrapes},
          {"Java heap for a scrape, bytes", heap / kScrapes},
          {"Classes", classes}};
}

Figures Idle(const Contender& contender, int threads) {
  Entrant entrant(contender);
  entrant.jvm().Run("Load.park " + std::to_string(threads));
  // Long enough for every other run to have started its threads too.
  std::this_thread::sleep_for(20s);
  constexpr std::chrono::seconds kWindow = 60s;
  double cpu = 0;
  const double heap =
      AllocatedBytes(entrant, [&] { cpu = CpuMillis(entrant, [&] { std::this_thread::sleep_for(kWindow); }); });
  std::this_thread::sleep_for(5s);
  const std::string with = " with " + std::to_string(threads) + " threads, ";
  return {{"CPU when idle" + with + "% of a core", cpu / 10 / kWindow.count()},
          {"Java heap when idle" + with + "bytes/s", heap / kWindow.count()}};
}

Figures Thresholds(const Contender& contender, int thresholds) {
  if (contender.exporter == Exporter::kPeer) return {};
  const std::string timer = "-agentpath:" + TestAgentPath("hook_timer_agent") + "=";
  std::string config = thresholds > 0 ? "thresholds:\n" : "";
  for (int i = 0; i < thresholds; ++i) config += "- {name: t" + std::to_string(i) + ", pool: old, above: 90%}\n";
  Entrant entrant(
      contender,
      {.flags = {"-Xmn16m", timer + "before"}, .config = config, .environment = {"_JAVA_OPTIONS=" + timer + "after"}});
  const double cpu = CpuMillis(entrant, [&] { entrant.Scrape(kScrapes); });
  entrant.jvm().Run("Heap.churn 4000");
  entrant.jvm().Exit();
  const std::string out = entrant.jvm().process().Stdout();
  const std::string with = " with " + (thresholds > 0 ? std::to_string(thresholds) : "the default") + " thresholds, ";
  return {{"Hooks in a GC pause" + with + "us", std::stod(out.substr(out.rfind(':') + 1)) / 1000},
          {"CPU for a scrape" + with + "ms", cpu / kScrapes}};
}

Figures Scrapers(const Contender& contender) {
  if (contender.exporter != Exporter::kOurs) return {};
  const Entrant entrant(contender);
  Figures figures;
  for (const int scrapers : {1, 10, 100}) {
    const double cpu = CpuMillis(entrant, [&] {
      std::list<std::jthread> threads;
      for (int i = 0; i < scrapers; ++i) threads.emplace_back([&] { entrant.Scrape(1000 / scrapers); });
    });
    figures.emplace_back("CPU for a scrape with " + std::to_string(scrapers) + " scrapers, ms", cpu / 1000);
  }
  return figures;
}

Figures Throughput(const Contender& contender) {
  Entrant entrant(contender, {.flags = {"-Xms256m"}});
  const std::jthread scraper([&](const std::stop_token& stop) {
    for (int tick = 0; !stop.stop_requested(); ++tick, std::this_thread::sleep_for(50ms)) {
      if (tick % 20 == 0) entrant.Scrape();
    }
  });
  Figures figures;
  for (const auto& [name, command] : {std::pair("Allocating 12 GiB, ms", "Heap.serve 12288 2 0"),
                                      {"Starting 30,000 threads, ms", "Load.churnThreads 30000"}}) {
    const Clock::time_point start = Clock::now();
    entrant.jvm().Start(command);
    while (!entrant.jvm().Finished()) std::this_thread::sleep_for(2ms);
    figures.emplace_back(name, MillisSince(start));
    entrant.jvm().Finish();
  }
  return figures;
}

/// Infinite if a first scrape goes unanswered for 3 s.
double P99Millis(const Entrant& entrant) {
  if (RunCommand({"curl", "-sf", "--noproxy", "*", "-m", "3", entrant.port().address() + "/metrics"}).status != 0) {
    return INFINITY;
  }
  std::vector<double> millis;
  for (int i = 0; i < kScrapes; ++i, std::this_thread::sleep_for(3ms)) {
    const Clock::time_point start = Clock::now();
    entrant.Scrape();
    millis.push_back(MillisSince(start));
  }
  std::ranges::sort(millis);
  return millis[millis.size() * 99 / 100];
}

Figures Distress(const Contender& contender) {
  if (contender.exporter == Exporter::kNone) return {};
  const Freezer freezer;
  Entrant entrant(contender, {.environment = {freezer.environment()}});
  Figures figures = {{"Scrape p99 at rest, ms", P99Millis(entrant)}};
  freezer.Begin(entrant.jvm());
  std::this_thread::sleep_for(500ms);
  figures.emplace_back("Scrape p99 in a freeze, ms", P99Millis(entrant));
  freezer.Thaw(entrant.jvm());
  // jmx_exporter may answer now and then in a spiral, but 300 such scrapes would take hours.
  if (contender.exporter == Exporter::kPeer) return figures;
  entrant.jvm().Run("Load.spiral");
  std::this_thread::sleep_for(3s);
  figures.emplace_back("Scrape p99 in a death spiral, ms", P99Millis(entrant));
  return figures;
}

}  // namespace

std::vector<Trial> Trials() {
  std::vector<Trial> trials = {{"start", 21, StartUp}, {"footprint", 5, Footprint}};
  for (const int threads : {100, 1'000, 10'000}) {
    trials.push_back({"idle", 1, [=](const Contender& contender) { return Idle(contender, threads); }, true});
  }
  for (const int thresholds : {0, 1, 10, 100}) {
    trials.push_back({"thresholds", 3, [=](const Contender& contender) { return Thresholds(contender, thresholds); }});
  }
  trials.insert(trials.end(), {{"scrapers", 3, Scrapers}, {"throughput", 7, Throughput}, {"distress", 3, Distress}});
  return trials;
}

}  // namespace jvm_exporter::test
