// Who fills Metaspace. A census refers to every class for some milliseconds, dead ones too, and a collection that the
// JVM needs just then could not unload them. So it is taken seldom, and only with room to spare or after the error.

#include <algorithm>
#include <deque>
#include <map>
#include <set>
#include <utility>

#include "hooks/evidence/inquiries.h"
#include "hooks/evidence/stacks.h"
#include "hooks/evidence/tally.h"
#include "hooks/jvm/jvmti_calls.h"
#include "metrics/incidents/blame.h"

namespace jvm_exporter {
namespace {

using namespace std::chrono_literals;

constexpr std::size_t kTurnsInSpan = 40;
constexpr Bytes kLeastRoom = 1 << 20;
constexpr auto kFreshCensus = 30s;
constexpr auto kMemoryOfUnloading = 10min;

struct Loaders {
  std::int64_t loaders = 0, classes = 0;
  std::string example;
};

std::map<std::string, Loaders> CountByLoaderClass(const Jni& jni) {
  const LocalFrame frame(jni);
  JNIEnv* env = jni.env();
  jint count = 0;
  jclass* classes = nullptr;
  CheckJvmti(jni.jvmti()->GetLoadedClasses(&count, &classes), "GetLoadedClasses");
  const JvmtiBuffer<jclass> owned(classes, {jni.jvmti()});
  // This only tells -Xcheck:jni of the references that there are.
  jni.Checked<void>([&] { env->EnsureLocalCapacity(count + 64); });
  std::map<std::string, Loaders> census;
  jobject last = nullptr;
  for (jclass type : std::span(classes, static_cast<std::size_t>(count))) {
    jobject loader = nullptr;
    jni.jvmti()->GetClassLoader(type, &loader);
    const std::string signature = loader != nullptr ? SignatureOf(jni.jvmti(), type) : "[";
    env->DeleteLocalRef(type);
    if (!signature.starts_with('[')) {
      Loaders& kind = census[ClassNameOf(jni.jvmti(), env, loader)];
      ++kind.classes;
      // A loader's classes come one after another, but for hidden ones. Hashing the loaders could take a safepoint.
      const bool is_hidden =
          signature.find('.') != std::string::npos || signature.find("$$Lambda") != std::string::npos;
      if (!is_hidden && env->IsSameObject(loader, last) == JNI_FALSE) {
        if (++kind.loaders == 1) kind.example = JavaName(signature);
        std::swap(loader, last);
      }
    }
    env->DeleteLocalRef(loader);
  }
  return census;
}

Suspects Rank(const std::map<std::string, Loaders>& census) {
  // The smallest loader takes about as much as a class.
  const auto weight = [](const Loaders& kind) { return kind.classes + kind.loaders; };
  const auto kinds = Heaviest(census, weight);
  Suspects suspects;
  for (const auto& [name, counts] : kinds) {
    if (suspects.size() == kMostSuspects || weight(counts) < weight(kinds[0].second) / 10) break;
    suspects.push_back({.kind = "loader",
                        .text = "classes loaded by " + name,
                        .facts = {{"object_class", name},
                                  {"loaders", std::max<std::int64_t>(counts.loaders, 1)},
                                  {"classes", counts.classes},
                                  {"example", counts.example}}});
  }
  return suspects;
}

class LoaderInquiry final : public Inquiry {
 public:
  explicit LoaderInquiry(const Scene& scene) : scene_(scene) {}

  void Pursue(const Turn& turn) override {
    Follow(turn);
    bool ran_out = false;
    for (const Event& incident : turn.news) {
      const bool is_error = RanOutOf(incident, "metaspace");
      if (is_error || scene_.CrossedRole(incident) == Role::kMetaspace) Await(incident.sequence, turn.now);
      ran_out = ran_out || (is_error && incident.count == 1);
    }
    if (!has_raised_ && IsFilling(turn.now)) {
      has_raised_ = true;
      Await(scene_.Raise(MetaspaceGrowthEvent{{committed_.back(), max_}}), turn.now);
    }
    if (waiting_.empty()) return;
    if (ran_out && HasLetGo(turn.now)) {
      // A census would find only those who are left. One from before still holds.
      if (!suspects_ || counted_at_ < unloaded_before_) waiting_.clear();
    } else if (!suspects_ || ran_out || turn.now - counted_at_ > kFreshCensus || counted_at_ < unloaded_at_) {
      // Where classes come and go, a crossing counts only if it lasts.
      if (!ran_out && (!HasRoom() || (HasUnloaded(turn.now) && turn.now - waiting_since_ < kFreshCensus))) return;
      suspects_ = std::make_shared<const Suspects>(Rank(CountByLoaderClass(turn.jni)));
      counted_at_ = turn.now;
    }
    for (const std::uint64_t sequence : std::exchange(waiting_, {}))
      scene_.metrics.casebook().Attach(sequence, suspects_);
  }

  [[nodiscard]] Clock::time_point NextTurn() const override { return waiting_.empty() ? kNoHurry : kInASecond; }

 private:
  void Follow(const Turn& turn) {
    const auto pools = scene_.metrics.heap().pools();
    const auto pool = std::ranges::find(pools, "Metaspace", &PoolState::name);
    const std::optional<Level> level = pool != pools.end() ? (*pool)->level() : std::nullopt;
    if (!level) return;
    max_ = (*pool)->limits().max.value_or(kUndefined);
    footprint_ = (*pool)->footprint();
    if (!committed_.empty()) committed_.insert(committed_.end(), turn.skipped, committed_.back());
    committed_.push_back(level->committed);
    while (committed_.size() > 2 * kTurnsInSpan + 1) committed_.pop_front();
    most_used_ = std::max(most_used_, level->used);
    if (level->used >= most_used_ / 10 * 9) return;
    most_used_ = level->used;
    unloaded_before_ = std::exchange(unloaded_at_, turn.now);
    has_raised_ = false;
    waiting_.clear();
  }

  [[nodiscard]] bool HasLetGo(Clock::time_point now) const {
    return max_ > 0 ? footprint_ < max_ / 4 * 3 : unloaded_at_ && now - *unloaded_at_ < 3s;
  }

  void Await(std::uint64_t sequence, Clock::time_point now) {
    if (waiting_.empty()) waiting_since_ = now;
    if (sequence != 0 && waiting_.size() < 32) waiting_.insert(sequence);
  }

  [[nodiscard]] bool HasUnloaded(Clock::time_point now) const {
    return unloaded_at_ && now - *unloaded_at_ < kMemoryOfUnloading;
  }

  /// A little ahead of the alert: over 55%, and full within 4 minutes at the rate of each of the last two spans.
  [[nodiscard]] bool IsFilling(Clock::time_point now) const {
    if (max_ <= 0 || committed_.size() <= 2 * kTurnsInSpan || HasUnloaded(now)) return false;
    const Bytes middle = committed_[kTurnsInSpan];
    const Bytes growth = std::min(middle - committed_.front(), committed_.back() - middle);
    return growth > 0 && committed_.back() > max_ / 20 * 11 && committed_.back() + 6 * growth > max_;
  }

  [[nodiscard]] bool HasRoom() const {
    if (max_ <= 0 || committed_.size() < 2) return max_ <= 0;
    const Bytes in_a_turn = std::max<Bytes>(committed_.back() - committed_[committed_.size() - 2], 0);
    return max_ - committed_.back() >= kLeastRoom + in_a_turn / 2;
  }

  Scene scene_;
  std::deque<Bytes> committed_;
  Bytes max_ = kUndefined, most_used_ = 0, footprint_ = 0;
  std::optional<Clock::time_point> unloaded_at_, unloaded_before_;
  bool has_raised_ = false;
  std::set<std::uint64_t> waiting_;
  Clock::time_point waiting_since_, counted_at_;
  std::shared_ptr<const Suspects> suspects_;
};

}  // namespace

std::unique_ptr<Inquiry> MakeLoaderInquiry(const Scene& scene) { return std::make_unique<LoaderInquiry>(scene); }

}  // namespace jvm_exporter
