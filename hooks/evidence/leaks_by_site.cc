#include <algorithm>
#include <deque>
#include <utility>
#include <vector>

#include "hooks/evidence/leak_finder.h"
#include "metrics/incidents/blame.h"

namespace jvm_exporter {
namespace {

constexpr std::size_t kMostSamples = 8'192;
constexpr std::size_t kMostSites = 4'096;

std::string SiteOf(const SharedStack& stack) {
  std::vector<const Frame*> frames;
  frames.reserve(stack.size());
  for (const auto& frame : stack) frames.push_back(frame.get());
  return BlameIn(frames).Text();
}

class LeaksBySite final : public LeakFinder {
 public:
  LeaksBySite(const Scene& scene, AllocationSampler& sampler)
      : heap_(scene.metrics.heap()), casebook_(scene.metrics.casebook()), sampler_(sampler) {}

  std::optional<Finding> Find(const Look& look) override {
    FollowLiveData(look);
    if (!look.is_open) {
      sampler_.Disarm();
    } else if (!look.ran_out && sampler_.Arm(look.heap_max) && !history_) {
      Begin(look);
    }
    if (!history_) return std::nullopt;
    // Before the references are tested, so that a collection in between proves nothing of them.
    const GcEpoch all_collected = heap_.all_collected_at(), old_collected = heap_.old_collected_at();
    const GcEpoch epoch = heap_.epoch();
    Admit();
    const bool has_news = look.old_collected || look.ran_out;
    const bool has_collected = std::exchange(swept_at_, epoch) != epoch;
    if (has_collected || has_news) Sweep(look.env, epoch);
    Thin(look.env);
    history_->growth = look.held - live_at_start_;
    history_->ran_out = history_->ran_out || look.ran_out;
    if (!has_news) return has_collected && look.is_open ? Guess() : std::nullopt;
    sampler_.NoteOldCollection();

    // A concurrent cycle spares what was allocated after its start. That was after the last one's end, and after the
    // birth of whatever it freed, where no young collection frees samples too.
    const bool only_cycles_free =
        sampler_.weak_is_strong() || std::ranges::count(heap_.pools(), Role::kYoung, &PoolState::role) == 0;
    const GcEpoch proved_before = std::max(all_collected, std::exchange(last_old_collection_, old_collected));
    history_->until = std::max(history_->until, look.ran_out       ? sampler_.ArmedSeconds()
                                                : only_cycles_free ? youngest_dead_
                                                                   : 0);
    for (const Sample& sample : samples_) {
      if (sample.epoch < proved_before) history_->until = std::max(history_->until, sample.born);
    }
    Finding finding = Judge(BornBy(history_->until));
    const bool is_open_question = finding.suspects.empty() && !finding.let_go && !look.ran_out;
    return is_open_question ? Guess().value_or(finding) : finding;
  }

  void Forget(JNIEnv* env) override {
    sampler_.Disarm();
    Admit();
    for (const Sample& sample : samples_) env->DeleteWeakGlobalRef(sample.object);
    samples_ = std::vector<Sample>();
    history_.reset();
    top_bytes_ = 0;
  }

 private:
  void Begin(const Look& look) {
    const double now = sampler_.ArmedSeconds();
    history_ = {.from = now, .until = now, .heap_max = look.heap_max};
    last_old_collection_ = 0;
  }

  /// A concurrent collector leaves more garbage behind the less it is pressed, so there the start is a recent low.
  void FollowLiveData(const Look& look) {
    constexpr std::size_t kRecentTurns = 60;
    const Bytes live = std::min(heap_.pool(HeapModel::kHeap).live().value_or(0), look.held);
    recent_live_.push_back(live);
    if (recent_live_.size() > (heap_.freeing() == Freeing::kConcurrently ? kRecentTurns : 1)) recent_live_.pop_front();
    live_at_start_ = history_ ? std::min(live_at_start_, live) : std::ranges::min(recent_live_);
  }

  void Admit() {
    for (Sample& sample : sampler_.Take()) {
      sample.site = SiteOf(sample.stack);
      if (history_ && history_->first_seen.size() < kMostSites) history_->first_seen.emplace(sample.site, sample.born);
      samples_.push_back(std::move(sample));
    }
  }

  void DropIf(JNIEnv* env, const auto& test) {
    for (Sample& sample : samples_) {
      if (test(sample)) env->DeleteWeakGlobalRef(std::exchange(sample.object, nullptr));
    }
    std::erase_if(samples_, [](const Sample& sample) { return sample.object == nullptr; });
  }

  /// Any other use of a weak reference would keep its object alive through a concurrent cycle.
  void Sweep(JNIEnv* env, GcEpoch epoch) {
    DropIf(env, [&](Sample& sample) {
      const bool is_dead = env->IsSameObject(sample.object, nullptr) == JNI_TRUE;
      if (is_dead) youngest_dead_ = std::max(youngest_dead_, sample.born);
      if (is_dead && sample.has_outlived_a_collection && history_->first_seen.contains(sample.site))
        history_->evicted[sample.site] += sample.bytes();
      sample.has_outlived_a_collection = sample.epoch + 2 <= epoch;
      return is_dead;
    });
  }

  /// Every other sample stands for two. Most of them are young, and it is the old ones that count.
  void Thin(JNIEnv* env) {
    while (samples_.size() > kMostSamples) {
      std::size_t place = 0;
      DropIf(env, [&, spared = kMostSamples / 4](Sample& sample) {
        if (++place > spared) sample.objects *= 2;
        return place > spared && place % 2 == 0;
      });
    }
  }

  [[nodiscard]] std::span<const Sample> BornBy(double time) const {
    return {samples_.begin(), std::ranges::upper_bound(samples_, time, {}, &Sample::born)};
  }

  /// From young collections alone, where the old pool may not be collected for hours.
  std::optional<Finding> Guess() {
    constexpr double kShortestWatch = 5;
    const auto youngest =
        std::ranges::find(samples_.rbegin(), samples_.rend(), true, &Sample::has_outlived_a_collection);
    const bool is_confirmed = history_->until >= history_->from + kShortestWatch || top_bytes_ > 0;
    if (heap_.freeing() != Freeing::kInPauses || is_confirmed || youngest == samples_.rend() ||
        youngest->born < history_->from + kShortestWatch)
      return std::nullopt;
    LeakHistory so_far = *history_;
    so_far.until = youngest->born;
    so_far.is_confirmed = false;
    casebook_.SetProfile(ProfileOf(BornBy(so_far.until)));
    return Finding{RankLeaks(BornBy(so_far.until), so_far)};
  }

  Finding Judge(std::span<const Sample> survivors) {
    const auto bytes_of_top = [&] {
      double bytes = 0;
      for (const Sample& sample : samples_) bytes += sample.site == top_site_ ? sample.bytes() : 0;
      return bytes;
    };
    if (top_bytes_ > 0 && bytes_of_top() < top_bytes_ / 4) return {.let_go = true};
    Finding finding{RankLeaks(survivors, *history_, &top_site_)};
    top_bytes_ = 0;
    for (const Sample& sample : survivors) {
      if (!finding.suspects.empty() && sample.site == top_site_) top_bytes_ += sample.bytes();
    }
    if (!survivors.empty()) casebook_.SetProfile(ProfileOf(survivors));
    return finding;
  }

  const HeapModel& heap_;
  Casebook& casebook_;
  AllocationSampler& sampler_;
  /// Oldest first.
  std::vector<Sample> samples_;
  std::optional<LeakHistory> history_;
  std::deque<Bytes> recent_live_;
  Bytes live_at_start_ = 0;
  GcEpoch swept_at_ = 0, last_old_collection_ = 0;
  double youngest_dead_ = 0;
  std::string top_site_;
  double top_bytes_ = 0;
};

}  // namespace

std::unique_ptr<LeakFinder> FindLeaksBySite(const Scene& scene, AllocationSampler& sampler) {
  return std::make_unique<LeaksBySite>(scene, sampler);
}

}  // namespace jvm_exporter
