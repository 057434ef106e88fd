#pragma once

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
};

std::vector<Trial> Trials();

// In crowds.cc.
Figures EagerClients(const Contender& contender);
Figures HungHandshakes(const Contender& contender);

}  // namespace jvm_exporter::test
