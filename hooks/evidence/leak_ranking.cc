#include "hooks/evidence/leak_ranking.h"

#include <algorithm>
#include <cmath>
#include <string_view>
#include <tuple>
#include <vector>

#include "hooks/evidence/inquiry.h"
#include "metrics/incidents/blame.h"

namespace jvm_exporter {
namespace {

/// In seconds. After the error there will be no more to see.
constexpr double kShortestWatch = 4, kShortestLastWatch = 1.5;
constexpr std::size_t kMostStacks = 1'000;
// Shares of the heap.
constexpr double kLeastLeak = 0.002;
/// Too large to be sampled by chance; and so large that it matters at any age.
constexpr double kLargeObject = 0.01, kHugeObject = 0.1;

struct Site {
  std::string_view name;
  std::vector<const Sample*> samples{};
  double bytes = 0, objects = 0, score = 0;
};

double Score(const Site& site, const LeakHistory& history) {
  const auto heap = static_cast<double>(history.heap_max);
  // What is much more than the heap has grown by has taken the place of something.
  if (site.bytes < kLeastLeak * heap || site.bytes > 2 * static_cast<double>(history.growth)) return 0;
  const auto evicted = history.evicted.find(std::string(site.name));
  if (!history.is_confirmed && evicted != history.evicted.end() && evicted->second > site.bytes / 10) return 0;
  const auto seen = history.first_seen.find(std::string(site.name));
  const double from = seen != history.first_seen.end() ? seen->second : history.from;
  const double watched = history.until - from;
  const bool long_enough =
      watched >= std::max(history.ran_out ? kShortestLastWatch : kShortestWatch, (history.until - history.from) / 4);
  double early = 0;
  int witnesses = 0;
  bool goes_on = false;
  for (const Sample* sample : site.samples) {
    const double share = static_cast<double>(sample->size) / heap;
    goes_on = goes_on || sample->born > from + watched / 2;
    if (share < kHugeObject && (!long_enough || sample->born > from + watched / 4)) continue;
    early += sample->bytes();
    witnesses += share >= kLargeObject ? 2 : 1;
  }
  // What was made once and is kept is no leak, unless it is much.
  if (witnesses < 2 || (!goes_on && site.bytes < kHugeObject / 2 * heap)) return 0;
  // A leak leaves a quarter of its bytes there. A cache that has not turned over yet leaves less.
  const double steadiness = std::min(4 * early / site.bytes, 1.0);
  return early * steadiness * (goes_on ? 1 : 0.2);
}

/// Of its class that takes most.
const Sample& Typical(const Site& site) {
  std::map<std::string_view, double> by_class;
  for (const Sample* sample : site.samples) by_class[sample->object_class] += sample->bytes();
  return **std::ranges::max_element(site.samples, {},
                                    [&](const Sample* one) { return by_class.at(one->object_class); });
}

}  // namespace

Suspects RankLeaks(std::span<const Sample> survivors, const LeakHistory& history, std::string* top_site) {
  std::map<std::string_view, Site> by_name;
  for (const Sample& sample : survivors) {
    Site& site = by_name.try_emplace(sample.site, Site{sample.site}).first->second;
    site.samples.push_back(&sample);
    site.bytes += sample.bytes();
    site.objects += sample.objects;
  }
  std::vector<const Site*> sites;
  for (auto& [name, site] : by_name) {
    site.score = Score(site, history);
    if (site.score > 0) sites.push_back(&site);
  }
  std::ranges::stable_sort(sites, std::greater{}, &Site::score);
  Suspects suspects;
  for (const Site* site : sites) {
    if (suspects.size() == kMostSuspects || site->score < sites[0]->score / 10) break;
    const Sample& typical = Typical(*site);
    suspects.push_back(SuspectAt("leak", typical.object_class + " allocated", CopyOf(typical.stack)));
    if (!history.is_confirmed) suspects.back().text += " (unconfirmed)";
    suspects.back().facts = {{"object_class", typical.object_class},
                             {"bytes", std::int64_t{std::llround(site->bytes)}},
                             {"objects", std::int64_t{std::llround(site->objects)}},
                             {"samples", std::ssize(site->samples)}};
  }
  if (top_site != nullptr) *top_site = sites.empty() ? "" : sites[0]->name;
  return suspects;
}

HeapProfile ProfileOf(std::span<const Sample> survivors) {
  const auto order = [](const Sample* one, const Sample* other) {
    return std::tie(one->object_class, one->stack) < std::tie(other->object_class, other->stack);
  };
  struct Sum {
    const Sample* first;
    double objects = 0, bytes = 0;
  };
  std::map<const Sample*, Sum, decltype(order)> by_stack;
  for (const Sample& sample : survivors) {
    Sum& sum = by_stack.try_emplace(&sample, Sum{&sample}).first->second;
    sum.objects += sample.objects;
    sum.bytes += sample.bytes();
  }
  std::vector<Sum> sums;
  sums.reserve(by_stack.size());
  for (const auto& [sample, sum] : by_stack) sums.push_back(sum);
  std::ranges::sort(sums, std::greater{}, &Sum::bytes);
  HeapProfile profile;
  for (const Sum& sum : std::span(sums).first(std::min(sums.size(), kMostStacks))) {
    profile.push_back(
        {sum.first->object_class, CopyOf(sum.first->stack), std::llround(sum.objects), std::llround(sum.bytes)});
  }
  return profile;
}

}  // namespace jvm_exporter
