// Usage: differential FIRST LAST [FOLDER]
// Runs the differential test on those seeds, and prints each disagreement. The logs of seeds that have any go to
// FOLDER.

#include <atomic>
#include <fstream>
#include <iostream>
#include <list>
#include <mutex>
#include <thread>

#include "tests/support/trial.h"

namespace jvm_exporter::test {
namespace {

constexpr std::size_t kMostLinesForASeed = 6;

/// Returns "agreed", "disagreed" or "skipped", and adds the details to `report`.
std::string Try(std::uint32_t seed, const std::string& folder, std::string& report) {
  const std::optional<Plan> plan = DrawPlan(seed);
  if (!plan) return "skipped";
  Strings lines;
  try {
    const Outcome outcome = RunPlan(*plan);
    lines = Disagreements(*plan, outcome);
    if (!lines.empty() && !folder.empty())
      std::ofstream(folder + "/" + std::to_string(seed) + ".log") << outcome.log_text;
  } catch (const std::exception& error) {
    // Some collectors cannot fit an array into a fragmented heap.
    if (std::string_view(error.what()).ends_with("Java heap space")) return "ran out of memory";
    lines = {error.what()};
  }
  if (lines.empty()) return "agreed";
  report = "seed " + std::to_string(seed) + ": " + plan->Text() + "\n";
  lines.resize(std::min(lines.size(), kMostLinesForASeed));
  for (const std::string& line : lines) report += "  " + line + "\n";
  return "disagreed";
}

int Main(std::uint32_t first, std::uint32_t last, const std::string& folder) {
  std::atomic<std::uint32_t> next = first;
  std::mutex printing;
  std::map<std::string, int> tally;
  std::list<std::jthread> workers;
  for (unsigned i = 0; i < 2 * std::thread::hardware_concurrency(); ++i) {
    workers.emplace_back([&] {
      for (std::uint32_t seed = next++; seed <= last; seed = next++) {
        std::string report;
        const std::string result = Try(seed, folder, report);
        const std::scoped_lock lock(printing);
        ++tally[result];
        std::cout << report << std::flush;
      }
    });
  }
  workers.clear();
  for (const auto& [result, seeds] : tally) std::cout << seeds << " " << result << "\n";
  return tally.contains("agreed") && !tally.contains("disagreed") ? 0 : 1;
}

}  // namespace
}  // namespace jvm_exporter::test

int main(int argc, char** argv) try {
  if (argc < 3) throw std::invalid_argument("usage: differential FIRST LAST [FOLDER]");
  return jvm_exporter::test::Main(std::stoul(argv[1]), std::stoul(argv[2]), argc > 3 ? argv[3] : "");
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 2;
}
