#include <algorithm>
#include <utility>

#include "hooks/evidence/leak_finder.h"
#include "hooks/evidence/tally.h"
#include "hooks/hotspot/heap_census.h"
#include "hooks/hotspot/vm_reader.h"

namespace jvm_exporter {
namespace {

using namespace std::chrono_literals;

constexpr auto kShortestGap = 3s;
// Shares of the heap.
constexpr double kBaselineFrom = 0.35, kBaselineUntil = 0.55;
/// Three times the error of the difference between two censuses.
constexpr double kLeastGrowth = 0.05;
constexpr double kLeastHolding = 0.2;

class LeaksByClass final : public LeakFinder {
 public:
  explicit LeaksByClass(const Scene& scene) : hotspot_(*scene.hotspot) {}

  std::optional<Finding> Find(const Look& look) override try {
    const double held = static_cast<double>(look.held) / static_cast<double>(look.heap_max);
    if (!baseline_ && held > 0 && held < kBaselineUntil && (look.is_open || held > kBaselineFrom)) {
      baseline_ = TakeHeapCensus(hotspot_);
      held_at_baseline_ = look.held;
      return std::nullopt;
    }
    is_due_ = look.is_open && (is_due_ || look.old_collected);
    const auto now = Inquiry::Clock::now();
    if (!look.ran_out && (!is_due_ || now < rested_)) return std::nullopt;
    is_due_ = false;
    const BytesByClass census = TakeHeapCensus(hotspot_);
    rested_ = now + std::max<Inquiry::Clock::duration>(kShortestGap, (Inquiry::Clock::now() - now) * 100);
    Suspects grown = Grown(census, look);
    return Finding{grown.empty() ? Largest(census, look) : std::move(grown)};
  } catch (const Unreadable&) {
    return std::nullopt;
  }

  void Forget(JNIEnv* /*env*/) override { baseline_.reset(); }

 private:
  [[nodiscard]] Suspects Grown(BytesByClass census, const Look& look) const {
    const Bytes growth = look.held - held_at_baseline_;
    if (!baseline_ || growth <= 0) return {};
    for (const auto& [name, bytes] : *baseline_) census[name] -= bytes;
    return Rank(census, std::max(kLeastGrowth * static_cast<double>(look.heap_max), static_cast<double>(growth) / 4),
                "grown_bytes", " is what has grown in the heap");
  }

  /// All that the last collection did not leave may be garbage of one class.
  static Suspects Largest(const BytesByClass& census, const Look& look) {
    const auto garbage = static_cast<double>(look.heap_max - look.held);
    return Rank(census, garbage + kLeastHolding * static_cast<double>(look.heap_max), "bytes",
                " is what fills the heap");
  }

  static Suspects Rank(const BytesByClass& census, double least, std::string_view fact, const char* words) {
    Suspects suspects;
    for (const auto& [name, bytes] : Heaviest(census, std::identity{})) {
      if (suspects.size() == kMostSuspects || static_cast<double>(bytes) < least) break;
      suspects.push_back({.kind = "class", .text = name + words, .facts = {{"object_class", name}, {fact, bytes}}});
    }
    return suspects;
  }

  const HotSpot& hotspot_;
  std::optional<BytesByClass> baseline_;
  Bytes held_at_baseline_ = 0;
  bool is_due_ = false;
  Inquiry::Clock::time_point rested_;
};

}  // namespace

std::unique_ptr<LeakFinder> FindLeaksByClass(const Scene& scene) { return std::make_unique<LeaksByClass>(scene); }

}  // namespace jvm_exporter
