// Usage: side_by_side [--peer-jar PATH] [TRIAL...]
// Runs each trial with no agent, with ours and with jmx_exporter in turn, round after round, and prints a table.

#include <algorithm>
#include <array>
#include <cmath>
#include <filesystem>
#include <future>
#include <iomanip>
#include <iostream>
#include <sstream>

#include "tests/bench/side_by_side/trials.h"

namespace jvm_exporter::test {
namespace {

struct Row {
  std::string name;
  /// By Exporter, in ascending order.
  std::array<std::vector<double>, 3> values;
};

double Median(const std::vector<double>& sorted) {
  return sorted.empty() ? 0 : (sorted[(sorted.size() - 1) / 2] + sorted[sorted.size() / 2]) / 2;
}

std::string Number(double value) {
  if (std::isinf(value)) return "no answer";
  std::ostringstream text;
  text << std::setprecision(std::abs(value) < 100 ? 3 : 0) << (std::abs(value) < 100 ? std::defaultfloat : std::fixed)
       << value;
  return text.str();
}

void Print(const Row& row) {
  std::cout << "| " << row.name << " |";
  for (const std::vector<double>& values : row.values) {
    if (!values.empty()) std::cout << ' ' << Number(Median(values));
    if (values.size() > 1 && values.front() != values.back())
      std::cout << " (" << Number(values.front()) << " to " << Number(values.back()) << ')';
    std::cout << " |";
  }
  const auto& [none, ours, peer] = row.values;
  const double added = Median(ours) - Median(none);
  const double added_by_peer = Median(peer) - Median(none);
  std::cout << ' ' << Number(added) << " | "
            << (added_by_peer > 0 && std::isfinite(added_by_peer) ? Number(added / added_by_peer) : "") << " |\n";
}

void Run(const Trial& trial, const std::vector<Contender>& contenders) {
  std::vector<std::pair<Exporter, std::future<Figures>>> runs;
  for (std::size_t round = 0; round < trial.rounds; ++round) {
    for (const auto& run : trial.runs) {
      for (std::size_t turn = 0; turn < contenders.size(); ++turn) {
        // Each round begins with another contender.
        const Contender& contender = contenders[(round + turn) % contenders.size()];
        runs.emplace_back(contender.exporter, std::async(std::launch::async, run, contender));
        if (!trial.idle) runs.back().second.wait();
      }
    }
  }

  std::vector<Row> rows;
  for (auto& [exporter, run] : runs) {
    for (const auto& [name, value] : run.get()) {
      auto row = std::ranges::find(rows, name, &Row::name);
      if (row == rows.end()) row = rows.insert(row, {name});
      std::vector<double>& values = row->values.at(static_cast<std::size_t>(exporter));
      values.insert(std::ranges::upper_bound(values, value), value);
    }
  }
  std::ranges::for_each(rows, Print);
  std::cout.flush();
}

}  // namespace
}  // namespace jvm_exporter::test

int main(int argc, char** argv) try {
  using namespace jvm_exporter::test;
  Strings arguments(argv + 1, argv + argc);
  std::vector<Contender> contenders = {{Exporter::kNone}, {Exporter::kOurs}};
  if (arguments.size() >= 2 && arguments[0] == "--peer-jar") {
    contenders.push_back({Exporter::kPeer, std::filesystem::canonical(arguments[1])});
    arguments.erase(arguments.begin(), arguments.begin() + 2);
  }
  std::vector<Trial> trials = Trials();
  for (const std::string& name : arguments) {
    if (std::ranges::count(trials, name, &Trial::name) == 0) throw std::invalid_argument("no trial is called " + name);
  }
  std::erase_if(trials,
                [&](const Trial& t) { return !arguments.empty() && std::ranges::count(arguments, t.name) == 0; });
  std::cout << "| Median (range) | No agent | jvm_exporter | jmx_exporter | We add | Share of what it adds |\n"
               "|---|---|---|---|---|---|\n";
  int status = 0;
  for (const Trial& trial : trials) {
    try {
      Run(trial, contenders);
    } catch (const std::exception& error) {
      std::cerr << "side_by_side: the trial " << trial.name << " failed: " << error.what() << '\n';
      status = 1;
    }
  }
  return status;
} catch (const std::exception& error) {
  std::cerr << "side_by_side: " << error.what() << '\n';
  return 1;
}
