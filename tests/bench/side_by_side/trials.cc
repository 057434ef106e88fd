#include "tests/bench/side_by_side/trials.h"

#include <algorithm>
#include <chrono>
#include <cmath>
#include <future>
#include <stdexcept>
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

double CpuMillisOfScrape(const Entrant& entrant, int scrapes = kScrapes) {
  // Our server's budget refills. Otherwise it would pause between scrapes, and only its caches would cool.
  std::this_thread::sleep_for(1500ms);
  return entrant.CpuMillis([&] { entrant.Scrape(scrapes); }) / scrapes;
}

/// Finer than Process::Wait.
void AwaitEnd(Process& process) {
  while (process.Running()) std::this_thread::sleep_for(200us);
  if (process.Wait() != 0) throw std::runtime_error("the JVM failed: " + process.Stderr());
}

/// With a heap of 128 MiB or less, ours holds `main` back until it has taken its first sample.
Figures StartUp(const Contender& contender, int heap_mib) {
  const ReservedPort port;
  const TempDir files;
  Strings command = contender.Flags(port, files, {.flags = {"-XX:+UseG1GC", "-Xmx" + std::to_string(heap_mib) + "m"}});
  command.insert(command.begin(), contender.jdk.Tool("java"));
  command.insert(command.end(), {"-cp", WorkloadJar(), "Load"});
  const Clock::time_point start = Clock::now();
  Process process(command, {});
  // Asleep while the JVM starts, as polling would take from it.
  std::this_thread::sleep_for(15ms);
  AwaitEnd(process);
  const Clock::time_point main(std::chrono::nanoseconds(std::stoll(process.Stdout())));
  const std::string with = " with a heap of " + std::to_string(heap_mib) + " MiB, ms";
  return {{"Time to main" + with, MillisSince(start, main)}, {"Time to exit at once" + with, MillisSince(main)}};
}

Figures Footprint(const Contender& contender) {
  const TempDir files;
  Entrant entrant(contender, {.flags = {"-Xlog:class+load:file=" + (files / "classes")}});
  Figures figures = {{"CPU until the first scrape is answered, ms", CpuSeconds(entrant.pid()) * 1000},
                     {"CPU for a scrape, of the first 300, ms", CpuMillisOfScrape(entrant)},
                     {"Resident memory after 300 scrapes, MiB", ResidentMiB(entrant.pid())},
                     {"Classes", std::ranges::count(ReadFile(files / "classes"), '\n')}};
  figures.emplace_back("Java heap for a scrape, bytes",
                       entrant.AllocatedBytes([&] { entrant.Scrape(kScrapes); }) / kScrapes);
  // By then much of jmx_exporter has been compiled.
  entrant.Scrape(3 * kScrapes);
  figures.emplace_back("CPU for a scrape, after 1,500, ms", CpuMillisOfScrape(entrant));
  const Clock::time_point end = Clock::now();
  entrant.jvm().process().CloseInput();
  AwaitEnd(entrant.jvm().process());
  figures.emplace_back("Time to exit, ms", MillisSince(end));
  return figures;
}

Figures Threads(const Contender& contender) {
  if (contender.exporter == Exporter::kNone) return {};
  Entrant entrant(contender);
  entrant.Scrape(kScrapes);
  Figures figures;
  int parked = 0;
  for (const int threads : {100, 1'000, 10'000}) {
    entrant.jvm().Run("Load.park " + std::to_string(threads - std::exchange(parked, threads)));
    figures.emplace_back("CPU for a scrape with " + std::to_string(threads) + " threads, ms",
                         CpuMillisOfScrape(entrant, 30));
  }
  return figures;
}

/// Timed by two more agents, one loaded before ours and one after. Returns the entrant's pauses' mean as well.
std::pair<double, double> MicrosInHooks(const Contender& contender, Gc gc, const std::string& config) {
  const std::string timer = "-agentpath:" + TestAgentPath("hook_timer_agent") + "=";
  Entrant entrant(contender,
                  {.flags = {timer + "before"}, .config = config, .environment = {"_JAVA_OPTIONS=" + timer + "after"}},
                  gc);
  entrant.jvm().Run("Heap.serve 8000 2 0");
  const Scrape scrape(Get(entrant.port().number(), "/metrics").body);
  entrant.jvm().Exit();
  const std::string out = entrant.jvm().process().Stdout();
  return {std::stod(out.substr(out.rfind(':') + 1)) / 1000,
          scrape.Sum("jvm_gc_pause_seconds_sum") * 1e6 / scrape.Sum("jvm_gc_pause_seconds_count")};
}

Figures Pauses(const Contender& contender, Gc gc) {
  if (contender.exporter == Exporter::kPeer) return {};
  const auto [hooks, pause] = MicrosInHooks(contender, gc, "");
  const std::string name = Runtime{contender.jdk, gc}.Name();
  Figures figures = {{"Hooks in a pause of " + name + ", us", hooks}};
  if (contender.exporter == Exporter::kOurs) figures.emplace_back("That pause of " + name + ", us", pause);
  return figures;
}

Figures Thresholds(const Contender& contender, int thresholds) {
  if (contender.exporter != Exporter::kOurs) return {};
  std::string config = "thresholds:\n";
  for (int i = 0; i < thresholds; ++i) config += "- {name: t" + std::to_string(i) + ", pool: old, above: 90%}\n";
  const std::string with = " with " + std::to_string(thresholds) + " thresholds, ";
  return {{"Hooks in a GC pause" + with + "us", MicrosInHooks(contender, Gc::kG1, config).first},
          {"CPU for a scrape" + with + "ms", CpuMillisOfScrape(Entrant(contender, {.config = config}))}};
}

Figures Scrapers(const Contender& contender) {
  if (contender.exporter != Exporter::kOurs) return {};
  const Entrant entrant(contender);
  Figures figures;
  for (const int scrapers : {1, 10, 100}) {
    const double cpu = entrant.CpuMillis([&] {
      std::vector<std::future<void>> all(static_cast<std::size_t>(scrapers));
      for (auto& one : all) one = std::async(std::launch::async, [&] { entrant.Scrape(1000 / scrapers); });
      for (auto& one : all) one.get();
    });
    figures.emplace_back("CPU for a scrape with " + std::to_string(scrapers) + " scrapers, ms", cpu / 1000);
  }
  return figures;
}

/// Infinite if a first scrape goes unanswered for 3 s.
void AddLatency(const Entrant& entrant, const std::string& when, Figures& figures) {
  const Finished first =
      RunCommand({"curl", "-sf", "--noproxy", "*", "-m", "3", entrant.port().address() + "/metrics"});
  std::vector<double> millis(500, INFINITY);
  for (double& each : millis) {
    if (first.status != 0) break;
    // Enough to stay within the budget of the server, which would otherwise be what is measured.
    std::this_thread::sleep_for(5ms);
    const Clock::time_point start = Clock::now();
    entrant.Scrape();
    each = MillisSince(start);
  }
  std::ranges::sort(millis);
  figures.emplace_back("Scrape median " + when + ", ms", millis[millis.size() / 2]);
  figures.emplace_back("Scrape p99 " + when + ", ms", millis[millis.size() * 99 / 100]);
}

Figures Distress(const Contender& contender) {
  if (contender.exporter == Exporter::kNone) return {};
  const Freezer freezer;
  Entrant entrant(contender, {.environment = {freezer.environment()}});
  Figures figures;
  AddLatency(entrant, "at rest", figures);
  freezer.Begin(entrant.jvm());
  std::this_thread::sleep_for(500ms);
  AddLatency(entrant, "in a freeze", figures);
  if (entrant.jvm().Finished()) throw std::runtime_error("the JVM was not frozen");
  freezer.Thaw(entrant.jvm());
  // jmx_exporter may answer now and then in a spiral, but hundreds of such scrapes could take hours.
  if (contender.exporter == Exporter::kPeer) return figures;

  const auto paused_millis = [&] {
    return Scrape(Get(entrant.port().number(), "/metrics").body).Sum("jvm_gc_pause_seconds_sum") * 1000;
  };
  entrant.jvm().Run("Load.spiral");
  std::this_thread::sleep_for(2s);
  const Clock::time_point start = Clock::now();
  const double paused = paused_millis();
  AddLatency(entrant, "in a death spiral", figures);
  figures.emplace_back("Time paused in that spiral, %", (paused_millis() - paused) / MillisSince(start) * 100);
  return figures;
}

}  // namespace

std::vector<Trial> Trials() {
  const auto with = [](auto run, auto... more) { return [=](const Contender& each) { return run(each, more...); }; };
  const auto at_rest = with(InAll, 100, "", "");
  const auto at_work = with(InAll, 100, "", "Load.trickle");
  return {
      // Few enough threads for a machine that has 32,768 process ids.
      {"idle",
       1,
       {at_rest, at_rest, at_rest, with(InAll, 100, kNoMBeans, ""), with(InAll, 100, kNoMBeans, ""), at_work, at_work,
        with(InAll, 1'000, "", ""), with(InAll, 10'000, "", "")},
       true},
      {"working", 1, {with(WhileCollecting, Gc::kG1), with(WhileCollecting, Gc::kZgc), WhileTomcatServes}, true},
      {"threads", 3, {Threads}},
      {"scrapers", 3, {Scrapers}},
      {"crowds", 3, {EagerClients, HungHandshakes}},
      {"footprint", 5, {Footprint}},
      {"thresholds", 3, {with(Thresholds, 1), with(Thresholds, 100)}},
      {"pauses",
       3,
       {with(Pauses, Gc::kZgc), with(Pauses, Gc::kShenandoah), with(Pauses, Gc::kG1), with(Pauses, Gc::kParallel),
        with(Pauses, Gc::kSerial)}},
      {"start", 21, {with(StartUp, 256), with(StartUp, 128)}},
      {"distress", 3, {Distress}},
      {.name = "throughput", .rounds = 150, .abreast = Throughput},
      {.name = "tomcat", .rounds = 4, .abreast = TomcatUnderWrk},
  };
}

}  // namespace jvm_exporter::test
