#include <algorithm>
#include <sstream>

#include "tests/support/implied.h"
#include "tests/support/trial.h"

namespace jvm_exporter::test {
namespace {

using Kind = LoggedPause::Kind;

constexpr const char* kPauses = "jvm_gc_pause_seconds_count";
/// Once in some hundred pauses the JVM's own sampler updates PerfData between the allocation and the pause's end.
constexpr double kSmallObject = 1024;
constexpr const char* kLive = "jvm_gc_live_data_bytes";

class Verdict {
 public:
  Verdict(const Plan& plan, const Outcome& outcome)
      : plan_(plan), outcome_(outcome), gc_(plan.runtime.gc), pauses_(PausesOf(plan.runtime, outcome.log)) {}

  Strings Reach() {
    if (!ComparePauses()) return said_;
    for (std::size_t step = 0; step < outcome_.scrapes.size(); ++step) {
      where_ = step < plan_.script.size() ? "after step " + std::to_string(step + 1) : "at rest";
      CompareScrape(outcome_.scrapes[step]);
    }
    CompareTotals(outcome_.scrapes.back());
    return said_;
  }

 private:
  [[nodiscard]] bool named() const { return !plan_.Has("-XX:-UsePerfData"); }
  [[nodiscard]] bool frees_in_pauses() const { return gc_ <= Gc::kG1 || gc_ == Gc::kDefault; }
  /// Whether a pause's end can include the allocation that caused it.
  [[nodiscard]] bool blurred() const { return !named() && gc_ != Gc::kG1 && plan_.runtime.jdk.version <= 21; }

  void Expect(const std::string& what, std::optional<double> ours, Range logged, double unit = kMiB) {
    if (ours && logged.Has(*ours)) return;
    std::ostringstream text;
    text << where_ << ": " << what << " is ";
    (ours ? text << *ours / unit : text << "absent") << ", not " << logged.low / unit << " to " << logged.high / unit;
    said_.push_back(text.str());
  }

  static std::optional<double> Read(const Scrape& scrape, const std::string& name, const Labels& labels = {}) {
    return scrape.Has(name, labels) ? std::optional(scrape.Sum(name, labels)) : std::nullopt;
  }

  [[nodiscard]] bool Fits(const std::string& cause, const ImpliedPause& logged) const {
    if (!named()) return cause == "other";
    if (cause == "Concurrent Mode Failure") return logged.Is(Kind::kFull) && logged.Mentions("Allocation Failure");
    if (cause == "Allocation Failure (Degenerated or Full)") return true;
    if (cause == "other") return false;
    if (logged.Is(Kind::kPhase) || (!frees_in_pauses() && gc_ != Gc::kCms)) return true;
    return logged.Mentions("(" + cause + ")") || logged.Mentions("(Ergonomics)");
  }

  /// Returns whether there are as many. The log also has those that came after the last scrape.
  bool ComparePauses() {
    const std::vector<ReportedPause>& ours = outcome_.pauses;
    const auto last_asked_for = std::ranges::find_if(
        pauses_.rbegin(), pauses_.rend(), [&](const ImpliedPause& pause) { return pause.Mentions("System.gc()"); });
    // The concurrent collectors name no cause in a pause's line, but make a cycle's worth at most on their way out.
    const auto at_least = last_asked_for != pauses_.rend() ? pauses_.rend() - last_asked_for : std::ssize(pauses_) - 8;
    where_ = "at rest";
    Expect("the number of pauses", ours.size(), {static_cast<double>(at_least), static_cast<double>(pauses_.size())},
           1);
    if (!said_.empty()) return false;
    for (std::size_t i = 0; i < ours.size(); ++i) {
      const std::vector<LoggedCollection>& logged = pauses_[i].collections;
      where_ = "pause " + std::to_string(i + 1) + ", " + logged.back().text.substr(0, logged.back().text.find('\n'));
      if (!Fits(ours[i].cause, pauses_[i])) said_.push_back(where_ + ": the cause is " + ours[i].cause);
      const std::optional<Range> before = logged.front().before.heap;
      const std::optional<Range> after = logged.back().after.heap;
      // The probes are not yet trusted in a JVM's first milliseconds, and CMS's old pool has none.
      if (before && ours[i].before) Expect("usage before", ours[i].before, *before);
      const bool is_known = ours[i].after || (frees_in_pauses() && i > 0);
      if (after && is_known)
        Expect("usage after", ours[i].after, {after->low, blurred() ? 1e12 : after->high + kSmallObject});
    }
    return true;
  }

  void CompareScrape(const Scrape& scrape) {
    const std::optional<double> live = Read(scrape, kLive);
    const Labels old = {
        {"pool", scrape.Select("jvm_memory_threshold_bytes", {{"threshold", "old_after_gc"}}).at(0).labels.at("pool")}};
    if (live) Expect("live data, against usage,", live, {0, scrape.Value("jvm_memory_pool_used_bytes", old)});
    if (!frees_in_pauses()) {
      Expect("the number of exact thresholds", scrape.Sum("jvm_memory_threshold_exact"), {0, 0}, 1);
      return;
    }
    // A pause that was under way may show in part.
    const auto ended = static_cast<std::size_t>(scrape.Sum(kPauses));
    const auto implied = [&](std::size_t count) {
      return Implied(plan_.runtime, outcome_.log.region_size,
                     std::span(pauses_).first(std::min(count, pauses_.size())));
    };
    const Implied surely = implied(ended);
    const Implied maybe = implied(gc_ == Gc::kG1 ? ended + 1 : ended);
    const auto either = [](Range one, Range other) {
      return Range{std::min(one.low, other.low), std::max(one.high, other.high)};
    };
    for (const Limit& limit : plan_.limits) {
      const Labels labels = {{"threshold", limit.Name()}};
      Range crossings = either(surely.Crossings(limit), maybe.Crossings(limit));
      if (scrape.Value("jvm_memory_threshold_exact", labels) == 0) crossings.low = 0;
      Expect(limit.Name(), Read(scrape, "jvm_memory_threshold_crossings_total", labels), crossings, 1);
    }
    if (!named()) return;
    if (surely.live() && maybe.live()) {
      Range expected = either(*surely.live(), *maybe.live());
      expected.low = std::min(expected.low, scrape.Value("jvm_memory_pool_used_bytes", old));
      Expect("live data", live, expected);
    }
    if (surely.promoted() && maybe.promoted()) {
      Expect("promoted bytes", scrape.Sum("jvm_gc_promoted_bytes_total"),
             either(*surely.promoted(), *maybe.promoted()).Widened(2 * outcome_.log.region_size));
    }
  }

  void CompareTotals(const Scrape& scrape) {
    const std::optional<double> allocated = Read(scrape, "jvm_gc_allocated_bytes_total");
    const std::optional<double> freed = Read(scrape, "jvm_gc_freed_bytes_total");
    const Implied implied(plan_.runtime, outcome_.log.region_size, std::span(pauses_).first(outcome_.pauses.size()));
    const std::optional<Range> in_heap = pauses_[outcome_.pauses.size() - 1].collections.back().after.heap;
    // The JVM allocates a little for itself.
    const Range by_workload{outcome_.allocated, outcome_.allocated * 1.01 + 8 * kMiB};
    if (plan_.runtime.jdk.version > 8) {
      Expect("allocated bytes", allocated, by_workload);
    } else if (frees_in_pauses() && !blurred() && in_heap) {
      Expect("allocated bytes", allocated, (implied.freed() + *in_heap).Widened(outcome_.log.region_size));
    } else if (allocated) {
      Expect("allocated bytes", allocated, {0, by_workload.high * 1.05});
    }
    if (frees_in_pauses() && !blurred()) {
      Expect("freed bytes", freed, implied.most_freed().Widened(outcome_.log.region_size));
    } else if (allocated && plan_.runtime.jdk.version > 8) {
      const double used = scrape.Value("jvm_memory_used_bytes", {{"area", "heap"}});
      Expect("freed bytes", freed, {by_workload.low - used - 4 * kMiB, by_workload.high});
    }
    if (in_heap && !plan_.Has("-XX:+ExplicitGCInvokesConcurrent")) {
      Expect("live data", Read(scrape, kLive), *pauses_[outcome_.pauses.size() - 1].collections.back().after.old);
    }
    if (!outcome_.log.cycles.empty()) {
      const auto last_cycles = std::span(outcome_.log.cycles).last(2);
      Expect("live data", Read(scrape, kLive),
             Range{std::min(last_cycles[0].left, last_cycles[1].left),
                   std::max(last_cycles[0].at_end, last_cycles[1].at_end)}
                 .Widened(2 * kMiB));
    }
    if (named()) {
      const auto full = std::ranges::count_if(std::span(pauses_).first(static_cast<std::size_t>(scrape.Sum(kPauses))),
                                              [](const ImpliedPause& pause) { return pause.Is(Kind::kFull); });
      Expect("compactions", Read(scrape, "jvm_gc_compactions_total"),
             {static_cast<double>(full), static_cast<double>(full)}, 1);
    }
  }

  const Plan& plan_;
  const Outcome& outcome_;
  Gc gc_;
  std::vector<ImpliedPause> pauses_;
  std::string where_;
  Strings said_;
};

}  // namespace

Strings Disagreements(const Plan& plan, const Outcome& outcome) { return Verdict(plan, outcome).Reach(); }

}  // namespace jvm_exporter::test
