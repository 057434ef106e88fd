// Usage: leak_shapes [REGEX]
// Runs each shape of leak, and a leaking application in Tomcat, on each collector of JDK 11 and later,
// and prints how often the guilty line came first. REGEX picks runs by their names, as in "Jdk17G1.staticMap".

#include <atomic>
#include <iostream>
#include <list>
#include <mutex>
#include <regex>
#include <thread>

#include "tests/support/incidents.h"
#include "tests/support/tomcat.h"

namespace jvm_exporter::test {
namespace {

using nlohmann::json;

/// Most of a run's time goes on waiting for its clock.
constexpr unsigned kRunsForACore = 5;

struct Trial {
  Runtime runtime;
  std::string shape;
};

/// "right", "unknown", or the suspect that is wrong.
std::string Perform(const Trial& trial) {
  const bool in_tomcat = trial.shape == "tomcat";
  Jvm jvm(trial.runtime, in_tomcat ? InTomcat() : JvmOptions{});
  jvm.Start(in_tomcat ? "Shop.run " + (jvm.files() / "tomcat") + " 10" : "Leaks.run " + trial.shape + " 10 2000");
  // It is judged once an alert would have a suspect to quote, or 10 s after one would have fired.
  using Clock = std::chrono::steady_clock;
  for (Clock::time_point end = Clock::now() + std::chrono::minutes(3); Clock::now() < end;) {
    std::this_thread::sleep_for(std::chrono::milliseconds(500));
    for (const json& event : json(Events(jvm)["events"])) {
      if (event["type"] != "crossing" && event["type"] != "out_of_memory" && event["type"] != "heap_growth") continue;
      if (event["type"] != "heap_growth") end = std::min(end, Clock::now() + std::chrono::seconds(10));
      if (!event.contains("evidence") || event["evidence"][0]["kind"] != "leak") continue;
      const json& top = event["evidence"][0];
      const bool is_right = in_tomcat ? IsTheShopsLeak(top) : IsGuilty(top, trial.shape);
      return is_right ? "right" : "wrong: " + top["suspect"].get<std::string>();
    }
  }
  return "unknown";
}

int Main(const std::regex& wanted) {
  Strings shapes = LeakShapes();
  shapes.emplace_back("tomcat");
  std::vector<Trial> trials;
  for (const std::string& shape : shapes) {
    for (const Runtime& runtime : CollectingRuntimes()) {
      if (runtime.jdk.version >= 11 && std::regex_search(runtime.Name() + "." + shape, wanted))
        trials.push_back({runtime, shape});
    }
  }
  std::mutex mutex;
  std::map<std::string, std::pair<int, int>> scores;
  std::atomic<std::size_t> next = 0;
  std::list<std::jthread> threads;
  for (unsigned i = 0; i < kRunsForACore * std::thread::hardware_concurrency(); ++i) {
    threads.emplace_back([&] {
      for (std::size_t mine = 0; (mine = next++) < trials.size();) {
        const Trial& trial = trials[mine];
        std::string verdict;
        try {
          verdict = Perform(trial);
        } catch (const std::exception& error) {
          verdict = std::string("failed: ") + error.what();
        }
        const std::scoped_lock lock(mutex);
        auto& [right, all] = scores[trial.runtime.Name()];
        ++all;
        right += verdict == "right" ? 1 : 0;
        if (verdict != "right")
          std::cout << trial.runtime.Name() << '.' << trial.shape << ": " << verdict << '\n' << std::flush;
      }
    });
  }
  threads.clear();
  for (const auto& [name, score] : scores) std::cout << name << ": " << score.first << " of " << score.second << '\n';
  const auto holds = [](const auto& one) { return one.second.first * 10 >= one.second.second * 9; };
  return !scores.empty() && std::ranges::all_of(scores, holds) ? 0 : 1;
}

}  // namespace
}  // namespace jvm_exporter::test

int main(int argc, char** argv) try {
  return jvm_exporter::test::Main(std::regex(argc > 1 ? argv[1] : ""));
} catch (const std::exception& error) {
  std::cerr << "leak_shapes: " << error.what() << '\n';
  return 2;
}
