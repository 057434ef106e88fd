// Raises `cpu_pinned`, and names the groups of threads that use the time.

#include <algorithm>
#include <map>
#include <utility>
#include <vector>

#include "hooks/evidence/inquiries.h"
#include "hooks/evidence/stacks.h"
#include "hooks/evidence/tally.h"
#include "hooks/management/java_threads.h"
#include "hooks/process/cgroup.h"
#include "hooks/process/clocks.h"
#include "metrics/catalog/process.h"

namespace jvm_exporter {
namespace {

using namespace std::chrono_literals;

constexpr auto kSpan = 5s;
/// With the turns that the inquiry takes, half a minute.
constexpr int kPinnedSpans = 5;
constexpr int kTurns = 5;
constexpr auto kRest = 2min;
constexpr double kPinned = 0.8;
/// Below this many cores no limit is likely, and it is not worth reading one.
constexpr double kIdle = 0.03;
/// Asking for a thread's time searches the list of threads.
constexpr std::size_t kMostTimed = 2'000;
constexpr std::size_t kStacksInATurn = 4;

class CpuInquiry final : public Inquiry {
 public:
  explicit CpuInquiry(const Scene& scene) : scene_(scene) {}

  void Pursue(const Turn& turn) override {
    if (turns_left_ > 0) {
      LookAtThreads(turn.jni);
      if (--turns_left_ == 0) Conclude(turn.now);
    } else if (turn.now - since_ >= kSpan) {
      const double cores = Restart(turn.now);
      is_working_ = cores > kIdle;
      pinned_spans_ = is_working_ && cores > kPinned * Limit(turn) ? pinned_spans_ + 1 : 0;
      if (pinned_spans_ < kPinnedSpans || turn.now < rested_ || (!threads_ && scene_.metrics.heap().IsFull())) return;
      if (!threads_) threads_.emplace(turn.jni);
      LookAtThreads(turn.jni);
      turns_left_ = kTurns;
    }
  }

  [[nodiscard]] Clock::time_point NextTurn() const override {
    return turns_left_ > 0 ? kInASecond : is_working_ ? since_ + kSpan : kNoHurry;
  }

 private:
  struct Group {
    double seconds = 0;
    std::vector<Stack> stacks;
  };

  /// Returns the cores that the process has used since the last call.
  double Restart(Clock::time_point now) {
    const std::chrono::nanoseconds cpu = *ReadClock(CLOCK_PROCESS_CPUTIME_ID);
    return Seconds(cpu - std::exchange(cpu_, cpu)) / Seconds(now - std::exchange(since_, now));
  }

  double Limit(const Turn& turn) {
    if (turn.now - limit_read_ < 1min && limit_ > 0) return limit_;
    limit_read_ = turn.now;
    auto* runtime = turn.jni.CallStatic<jobject>("java/lang/Runtime", "getRuntime", "()Ljava/lang/Runtime;");
    limit_ = turn.jni.Call<jint>(runtime, "availableProcessors", "()I");
    // The JVM rounds a quota up.
    Snapshot container;
    try {
      cgroup_.Read(container);
    } catch (const std::runtime_error&) {
      return limit_;
    }
    for (const auto& quota : container.Find(family::kContainerCpuLimit)) limit_ = std::min(limit_, quota.gauge.value);
    return limit_;
  }

  void LookAtThreads(const Jni& jni) {
    std::map<ThreadId, jlong> times;
    std::vector<std::pair<jlong, ThreadId>> busiest;
    const bool is_first = times_.empty();
    threads_->ForEach([&](jthread thread) {
      const ThreadId id = threads_->Id(thread);
      jlong time = 0;
      if (times.size() >= kMostTimed && threads_->State(thread) != ThreadState::kRunnable) return;
      if (times.size() >= 2 * kMostTimed || scene_.jvmti->GetThreadCpuTime(thread, &time) != JVMTI_ERROR_NONE) return;
      times[id] = time;
      if (is_first && ClassNameOf(scene_.jvmti, jni.env(), thread) == "jdk.internal.misc.CarrierThread")
        has_carriers_ = true;
      if (is_first || !times_.contains(id) || time <= times_.at(id)) return;
      groups_[LeadingWord(threads_->Name(thread))].seconds += Seconds(std::chrono::nanoseconds(time - times_.at(id)));
      busiest.emplace_back(time - times_.at(id), id);
    });
    times_ = std::move(times);
    // No virtual thread can switch until the thread that is asked has answered, and one in a long loop may not.
    if (busiest.empty() || has_carriers_ || !scene_.can_walk_other_stacks()) return;
    std::ranges::sort(busiest, std::greater{});
    busiest.resize(std::min(busiest.size(), kStacksInATurn));
    threads_->ForEach([&](jthread thread) {
      const bool is_busy =
          std::ranges::count(busiest, threads_->Id(thread), [](const auto& one) { return one.second; }) != 0;
      if (!is_busy || threads_->State(thread) != ThreadState::kRunnable) return;
      groups_[LeadingWord(threads_->Name(thread))].stacks.push_back(StackOf(scene_.jvmti, jni.env(), thread));
    });
  }

  void Conclude(Clock::time_point now) {
    const double seconds = Seconds(now - since_);
    const double cores = Restart(now);
    // No thread has an empty word.
    double rest = cores * seconds;
    for (const auto& [word, group] : groups_) rest -= group.seconds;
    groups_[""].seconds = rest;
    Suspects suspects;
    for (const auto& [word, group] : Heaviest(std::exchange(groups_, {}), &Group::seconds)) {
      if (suspects.size() == kMostSuspects || group.seconds < cores * seconds / 10) break;
      suspects.push_back(word.empty() ? Suspect{"jvm", "the JVM's collector and compilers, or threads that come and go"}
                                      : SuspectAt("hot_threads", "threads named " + word, Commonest(group.stacks)));
      if (!word.empty()) suspects.back().facts.emplace_back("thread", word);
      suspects.back().facts.emplace_back("cores", group.seconds / seconds);
    }
    times_.clear();
    pinned_spans_ = 0;
    if (cores <= kPinned * limit_) return;
    rested_ = now + kRest;
    if (const std::uint64_t sequence = scene_.Raise(CpuPinnedEvent{cores, limit_})) {
      scene_.metrics.casebook().Attach(sequence, std::move(suspects));
    }
  }

  Scene scene_;
  Cgroup cgroup_;
  std::optional<JavaThreads> threads_;
  Clock::time_point since_ = Clock::now(), limit_read_, rested_;
  std::chrono::nanoseconds cpu_ = *ReadClock(CLOCK_PROCESS_CPUTIME_ID);
  double limit_ = 0;
  bool is_working_ = false, has_carriers_ = false;
  int pinned_spans_ = 0, turns_left_ = 0;
  std::map<ThreadId, jlong> times_;
  std::map<std::string, Group> groups_;
};

}  // namespace

std::unique_ptr<Inquiry> MakeCpuInquiry(const Scene& scene) { return std::make_unique<CpuInquiry>(scene); }

}  // namespace jvm_exporter
