#include <random>

#include "tests/support/trial.h"

namespace jvm_exporter::test {
namespace {

/// The standard fixes this generator's numbers, but not those of its distributions.
class Dice {
 public:
  explicit Dice(std::uint32_t seed) : random_(seed) {}

  int Between(int low, int high) { return low + static_cast<int>(random_() % (high - low + 1)); }
  bool OneIn(int times) { return Between(1, times) == 1; }
  template <typename T>
  T OneOf(std::initializer_list<T> all) {
    return all.begin()[Between(0, static_cast<int>(all.size()) - 1)];
  }

 private:
  std::mt19937 random_;
};

std::string Mib(const char* flag, int mib) { return flag + std::to_string(mib) + "m"; }

Strings DrawFlags(Dice& dice, const Runtime& runtime, int heap) {
  Strings flags = {Mib("-Xmx", heap), Mib("-Xms", dice.OneOf({heap, heap / 8}))};
  const auto maybe = [&](bool applies, int one_in, const std::string& flag) {
    if (dice.OneIn(one_in) && applies) flags.push_back(flag);
  };
  const bool is_g1 = runtime.gc == Gc::kG1;
  const bool has_two_generations = runtime.gc == Gc::kSerial || runtime.gc == Gc::kParallel || runtime.gc == Gc::kCms;
  const bool is_shenandoah = runtime.gc == Gc::kShenandoah || runtime.gc == Gc::kGenerationalShenandoah;
  maybe(true, 5, "-XX:-UsePerfData");
  maybe(is_g1 || has_two_generations, 2, "-XX:MaxTenuringThreshold=" + std::to_string(dice.OneOf({0, 1, 4})));
  maybe(is_g1, 2, Mib("-XX:G1HeapRegionSize=", heap / dice.OneOf({32, 64})));
  maybe(is_g1, 3, "-XX:+ExplicitGCInvokesConcurrent");
  maybe(has_two_generations, 3, "-XX:NewRatio=" + std::to_string(dice.Between(3, 6)));
  maybe(runtime.gc == Gc::kParallel, 4, "-XX:-UseAdaptiveSizePolicy");
  maybe(runtime.jdk.version == 8 && runtime.gc == Gc::kCms, 3, "-XX:-UseParNewGC");
  maybe(is_shenandoah, 2, "-XX:-ExplicitGCInvokesConcurrent");
  return flags;
}

/// No more than 55% of the heap is live, and an array fits beside that in the smallest of old pools.
Strings DrawScript(Dice& dice, int heap) {
  Strings script;
  const int most = heap * 55 / 100;
  int live = 0;
  const auto add = [&](std::string command, std::initializer_list<int> arguments) {
    for (const int argument : arguments) command += " " + std::to_string(argument);
    script.push_back(command);
  };
  for (int steps = dice.Between(6, 12); steps > 0; --steps) {
    const int shape = dice.Between(1, 10);
    if (shape <= 2) {
      add("Shapes.keep", {live = dice.Between(0, most)});
    } else if (shape == 3) {
      add("Shapes.thin", {live = dice.Between(0, live)});
    } else if (shape <= 5) {
      const int size = dice.Between(1, std::max((most - live) * 3 / 4, 1));
      for (int times = dice.Between(1, 3); times > 0; --times) add("Shapes.big", {size});
    } else if (shape == 6) {
      add("Heap.gc", {1});
    } else {
      const int mib = dice.Between(heap / 8, heap * 3 / 4);
      const int leaking = dice.OneIn(2) ? 0 : dice.Between(0, std::min((most - live) * 100 / mib, 60));
      const int array_kib = dice.OneIn(2) ? 0 : dice.Between(100, 2500);
      add("Shapes.run", {mib, dice.Between(0, 30), leaking, array_kib, dice.OneOf({0, 0, 2})});
      live += mib * leaking / 100;
    }
  }
  return script;
}

}  // namespace

std::string Plan::Text() const {
  std::string text = runtime.Name();
  for (const std::string& flag : flags) text += " " + flag;
  for (const std::string& command : script) text += " '" + command + "'";
  return text;
}

std::optional<Plan> DrawPlan(std::uint32_t seed) {
  using enum Gc;
  Dice dice(seed);
  const Gc gc = dice.OneOf({kSerial, kSerial, kParallel, kParallel, kParallel, kG1, kG1, kG1, kG1, kG1, kCms, kZgc,
                            kGenerationalZgc, kShenandoah, kGenerationalShenandoah});
  const std::vector<int> versions = VersionsWith(gc);
  const std::vector<Runtime> runtimes =
      Runtimes({gc}, {versions[dice.Between(0, static_cast<int>(versions.size()) - 1)]});
  if (runtimes.empty()) return std::nullopt;

  const int heap = dice.OneOf({128, 256, 256, 512});
  Plan plan{runtimes[0], DrawFlags(dice, runtimes[0], heap), {}, DrawScript(dice, heap)};
  for (const int percent : {10, 25, 40, 55}) {
    const int mib = heap * dice.Between(percent, percent + 14) / 100;
    plan.limits.insert(plan.limits.end(),
                       {{"old", "usage", mib}, {"heap", "usage", mib + heap / 8}, {"old", "collection_usage", mib}});
  }
  return plan;
}

}  // namespace jvm_exporter::test
