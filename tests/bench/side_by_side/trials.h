#pragma once

#include <algorithm>
#include <cstddef>
#include <functional>
#include <string>
#include <utility>
#include <vector>

#include "tests/bench/side_by_side/contender.h"

namespace jvm_exporter::test {

/// What one run measured: each figure under the name of its row, unit included.
using Figures = std::vector<std::pair<std::string, double>>;

struct Trial {
  std::string name;
  std::size_t rounds;
  /// Each is run once a round for each contender. It returns nothing for one that it does not apply to.
  std::vector<std::function<Figures(const Contender&)>> runs;
  /// Whether it leaves the machine so idle that all its runs can go on at once.
  bool idle = false;
  /// In place of `runs`: one round for all contenders together, with the figures of each.
  std::vector<Figures> (*abreast)(const std::vector<Contender>&) = nullptr;
};

std::vector<Trial> Trials();

inline double Median(std::vector<double> sorted) {
  std::ranges::sort(sorted);
  return sorted.empty() ? 0 : (sorted[(sorted.size() - 1) / 2] + sorted[sorted.size() / 2]) / 2;
}

// In watching.cc. `work` is a command, or empty.
Figures InAll(const Contender& contender, int threads, const std::string& config, const std::string& work);
Figures WhileCollecting(const Contender& contender, Gc gc);
Figures WhileTomcatServes(const Contender& contender);

// In throughput.cc.
Strings WrkOnTomcat(Entrant& entrant, Strings options);
std::vector<Figures> Throughput(const std::vector<Contender>& contenders);
std::vector<Figures> TomcatUnderWrk(const std::vector<Contender>& contenders);

// In crowds.cc.
Figures EagerClients(const Contender& contender);
Figures HungHandshakes(const Contender& contender);

}  // namespace jvm_exporter::test
