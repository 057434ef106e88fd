// Usage: sampling_cost [control]
// Prints how fast a thread that does nothing but allocate runs while a leak is being looked for, as a share of its
// speed with evidence switched off. Pairs of JVMs take turns, so that both meet the same machine. With `control`
// evidence is on, but has nothing to look for.

#include <algorithm>
#include <iomanip>
#include <iostream>

#include "tests/support/jvm.h"

namespace jvm_exporter::test {
namespace {

constexpr int kPairs = 25, kTurns = 20;

double Median(std::vector<double> values) {
  std::ranges::sort(values);
  return values[values.size() / 2];
}

double RatioOfAPair(const Runtime& runtime, bool is_control) {
  const std::string crossed = "thresholds: [{name: any, pool: heap, above: 64KiB}]\n";
  const Strings flags = {"-Xms256m", "-XX:+AlwaysPreTouch"};
  Jvm armed(runtime, {.flags = flags, .config = is_control ? "" : crossed});
  Jvm off(runtime, {.flags = flags, .config = crossed + "collectors: {evidence: false}"});
  const auto rate = [](Jvm& jvm) { return std::stod(jvm.Run("Load.allocationRate 50")); };
  for (Jvm* jvm : {&armed, &off}) jvm->Start("Load.allocationRate 2500");
  for (Jvm* jvm : {&armed, &off}) jvm->Finish();
  double with = 0, without = 0;
  for (int turn = 0; turn < kTurns; ++turn) {
    with += rate(armed);
    without += rate(off);
  }
  return with / without;
}

}  // namespace
}  // namespace jvm_exporter::test

int main(int argc, char** /*argv*/) try {
  using namespace jvm_exporter::test;
  std::vector<double> ratios;
  std::cout << std::fixed << std::setprecision(3);
  for (int pair = 0; pair < kPairs; ++pair)
    std::cout << ratios.emplace_back(RatioOfAPair(DefaultRuntime(Gc::kSerial), argc > 1)) << ' ' << std::flush;
  std::cout << "median " << Median(ratios) << '\n';
} catch (const std::exception& error) {
  std::cerr << "sampling_cost: " << error.what() << '\n';
  return 2;
}
