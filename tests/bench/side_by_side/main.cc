// Usage: side_by_side [--peer-jar PATH] [--jdk VERSION] [TRIAL...]
// Runs each trial with no agent, with ours and with jmx_exporter in turn, round after round, and prints a table.

#include <algorithm>
#include <array>
#include <cmath>
#include <filesystem>
#include <future>
#include <iomanip>
#include <iostream>
#include <numeric>
#include <sstream>

#include "tests/bench/side_by_side/trials.h"

namespace jvm_exporter::test {
namespace {

struct Row {
  std::string name;
  /// By Exporter, in the order of the rounds.
  std::array<std::vector<double>, 3> values;
};

std::string Number(double value) {
  if (std::isinf(value)) return "no answer";
  std::ostringstream text;
  text << std::setprecision(std::abs(value) < 100 ? 3 : 0) << (std::abs(value) < 100 ? std::defaultfloat : std::fixed)
       << value;
  return text.str();
}

/// The mean change from no agent in the same round, with its 95% confidence interval.
std::string Change(const std::vector<double>& none, const std::vector<double>& values) {
  if (values.size() < 2) return "";
  std::vector<double> changes;
  std::ranges::transform(values, none, std::back_inserter(changes),
                         [](double a, double b) { return (a / b - 1) * 100; });
  const auto rounds = static_cast<double>(changes.size());
  const double mean = std::reduce(changes.begin(), changes.end()) / rounds;
  double squares = 0;
  for (const double change : changes) squares += (change - mean) * (change - mean);
  // Student's t, to within 1% from 4 rounds on.
  const double t = 1.96 + 2.4 / (rounds - 1) + 3.8 / ((rounds - 1) * (rounds - 1));
  return Number(mean) + "% +- " + Number(t * std::sqrt(squares / (rounds - 1) / rounds));
}

void Print(const Row& row, bool is_paired) {
  std::cout << "| " << row.name << " |";
  for (const std::vector<double>& values : row.values) {
    if (!values.empty()) std::cout << ' ' << Number(Median(values));
    if (const auto [least, most] = std::ranges::minmax_element(values); values.size() > 1 && *least != *most)
      std::cout << " (" << Number(*least) << " to " << Number(*most) << ')';
    std::cout << " |";
  }
  const auto& [none, ours, peer] = row.values;
  if (is_paired) {
    std::cout << ' ' << Change(none, ours) << " | it adds " << Change(none, peer) << " |\n";
    return;
  }
  const double added = Median(ours) - Median(none);
  const double added_by_peer = Median(peer) - Median(none);
  std::cout << ' ' << Number(added) << " | "
            << (added_by_peer > 0 && std::isfinite(added_by_peer) ? Number(added / added_by_peer) : "") << " |\n";
}

void Run(const Trial& trial, const std::vector<Contender>& contenders) {
  std::vector<std::pair<Exporter, std::future<Figures>>> runs;
  for (std::size_t round = 0; round < trial.rounds; ++round) {
    if (trial.abreast != nullptr) {
      // Each round starts their JVMs in another order.
      std::vector<Contender> order = contenders;
      std::ranges::rotate(order, order.begin() + static_cast<std::ptrdiff_t>(round % order.size()));
      const std::vector<Figures> all = trial.abreast(order);
      for (std::size_t i = 0; i < all.size(); ++i)
        runs.emplace_back(order[i].exporter, std::async(std::launch::deferred, [figures = all[i]] { return figures; }));
    }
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
      row->values.at(static_cast<std::size_t>(exporter)).push_back(value);
    }
  }
  for (const Row& row : rows) Print(row, trial.abreast != nullptr);
  std::cout.flush();
}

}  // namespace
}  // namespace jvm_exporter::test

int main(int argc, char** argv) try {
  using namespace jvm_exporter::test;
  Strings arguments(argv + 1, argv + argc);
  const auto take = [&](const char* option) {
    const auto found = std::ranges::find(arguments, option);
    if (arguments.end() - found < 2) return std::string();
    std::string value = found[1];
    arguments.erase(found, found + 2);
    return value;
  };
  const std::string peer_jar = take("--peer-jar"), version = take("--jdk");
  const std::vector<Runtime> runtimes =
      version.empty() ? std::vector{DefaultRuntime()} : Runtimes({Gc::kG1}, {std::stoi(version)});
  if (runtimes.empty()) throw std::invalid_argument("JDK " + version + " is not installed");
  const Jdk& jdk = runtimes[0].jdk;
  std::vector<Contender> contenders = {{Exporter::kNone, jdk}, {Exporter::kOurs, jdk}};
  if (!peer_jar.empty()) contenders.push_back({Exporter::kPeer, jdk, std::filesystem::canonical(peer_jar)});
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
