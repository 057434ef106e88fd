// The JVM's own search for deadlocks stops every thread. This narrows down without stopping any, in steps of rising
// cost, and asks the JVM only once it has seen a cycle.

#include <algorithm>
#include <map>
#include <optional>
#include <stdexcept>
#include <utility>
#include <vector>

#include "hooks/jvm/beans.h"
#include "hooks/management/java_threads.h"
#include "hooks/management/sources.h"
#include "hooks/management/wait_graph.h"
#include "metrics/catalog/management.h"
#include "metrics/jvm/jvm_metrics.h"

namespace jvm_exporter {
namespace {

/// The threads that want a lock, each with its owner if that can be had without allocating, as a monitor's cannot.
using Waiters = std::map<ThreadId, std::optional<ThreadId>>;

template <typename Map>
std::vector<ThreadId> IdsOf(const Map& threads) {
  std::vector<ThreadId> ids;
  ids.reserve(threads.size());
  for (const auto& entry : threads) ids.push_back(entry.first);
  return ids;
}

class Deadlocks final : public Source {
 public:
  explicit Deadlocks(const JvmContext& context)
      : jni_(context.jni),
        heap_(context.metrics.heap()),
        bean_(context.beans.Get("Thread")),
        threads_(jni_),
        least_period_(context.settings.Get<std::chrono::seconds>("period")) {
    // Now, while there is heap: a class whose initialiser runs out of memory is lost to the application too.
    jni_.Class("java/lang/management/ThreadInfo");
  }

  void Read(Snapshot& out) override {
    const std::vector<ThreadId> suspects = Suspects();
    if (suspects.empty()) {
      Confirm({});
    } else if (heap_.freeing() == Freeing::kNever) {
      throw std::runtime_error("threads are waiting for locks, and finding the owners takes heap that is never freed");
    } else if (!heap_.IsFull()) {
      Confirm(SteadyCycles(suspects));
    } else if (confirmed_.empty() || !std::ranges::includes(suspects, confirmed_)) {
      throw std::runtime_error("threads are waiting for locks, and the heap is too full to find the owners");
    }
    out.Add(family::kThreadsDeadlocked, {}, deadlocked_);
    out.Add(family::kThreadsDeadlockedMonitor, {}, on_monitors_);
  }

  // It takes two scans to find a deadlock, which leaves no sign in a JVM at rest. There the first waits nearly both
  // periods, and the second follows at once.
  [[nodiscard]] std::chrono::seconds period() const override { return std::max(usual_period() - behind_, kAtOnce); }
  [[nodiscard]] std::chrono::seconds period_at_rest() const override {
    return last_scan_.size() > 1 ? period() : 2 * usual_period() - kAtOnce;
  }

 private:
  static constexpr std::chrono::seconds kAtOnce{1};

  [[nodiscard]] std::chrono::seconds usual_period() const {
    return std::max(least_period_, std::chrono::seconds(total_ / 200));
  }

  /// In order, the threads that wanted a lock in this scan and the last, unless its owner is known not to have.
  /// Idle threads are not among them: they sleep, or wait on a condition, which has no owner.
  std::vector<ThreadId> Suspects() {
    Waiters now;
    total_ = threads_.ForEach([&](jthread thread) {
      if (threads_.State(thread) == ThreadState::kBlocked) {
        now.emplace(threads_.Id(thread), std::nullopt);
      } else if (jthread owner = threads_.ParkedLockOwner(thread)) {
        now.emplace(threads_.Id(thread), threads_.Id(owner));
      }
    });
    const auto twice = [&](ThreadId id) { return now.contains(id) && last_scan_.contains(id); };
    std::vector<ThreadId> suspects;
    for (const auto& [id, owner] : now) {
      if (twice(id) && (!owner || twice(*owner))) suspects.push_back(id);
    }
    const auto time = std::chrono::steady_clock::now();
    const auto late =
        std::chrono::round<std::chrono::seconds>(time - std::exchange(scanned_at_, time) + kAtOnce / 4.0) -
        usual_period();
    behind_ = now.size() > 1 && last_scan_.size() <= 1 ? std::max(late, {}) : std::chrono::seconds();
    last_scan_ = std::move(now);
    if (suspects.size() == 1) suspects.clear();
    return suspects;
  }

  /// Threads are read one after another, so two that take turns at a busy lock can each seem to wait for the other.
  /// If a second look finds the very same waits, they all held at one moment.
  [[nodiscard]] WaitGraph SteadyCycles(const std::vector<ThreadId>& suspects) const {
    const WaitGraph first = StuckWaits(WaitsOf(suspects));
    WaitGraph second = WaitsOf(IdsOf(first));
    std::erase_if(second, [&](const auto& wait) { return first.at(wait.first) != wait.second; });
    return StuckWaits(std::move(second));
  }

  [[nodiscard]] WaitGraph WaitsOf(const std::vector<ThreadId>& ids) const {
    WaitGraph graph;
    threads_.InBatches(ids, [&](std::span<const ThreadId> batch, jlongArray array) {
      // With no stack frames asked for, this takes no safepoint.
      auto* infos =
          jni_.Call<jobjectArray>(bean_, "getThreadInfo", "([JI)[Ljava/lang/management/ThreadInfo;", array, 0);
      for (std::size_t i = 0; i < batch.size(); ++i) {
        auto* info =
            jni_.Checked<jobject>([&] { return jni_.env()->GetObjectArrayElement(infos, static_cast<jsize>(i)); });
        if (info == nullptr) continue;
        const auto get = [&](const char* method) { return jni_.Call<jlong>(info, method, "()J"); };
        graph[batch[i]] = {.owner = get("getLockOwnerId"), .serial = get("getBlockedCount") + get("getWaitedCount")};
      }
    });
    return graph;
  }

  /// The JVM has the last word, so that the counts are ThreadMXBean's. It is asked again only when other threads are
  /// stuck.
  void Confirm(const WaitGraph& stuck) {
    std::vector<ThreadId> ids = IdsOf(stuck);
    if (ids == confirmed_) return;
    const jsize deadlocked = ids.empty() ? 0 : Count("findDeadlockedThreads");
    on_monitors_ = deadlocked == 0 ? 0 : Count("findMonitorDeadlockedThreads");
    if (deadlocked > deadlocked_) {
      DeadlockEvent event{deadlocked};
      std::vector<ThreadId> members = CycleMembers(stuck);
      // Those that are new come first.
      std::ranges::stable_partition(members, [&](ThreadId id) { return !std::ranges::binary_search(confirmed_, id); });
      std::copy_n(members.begin(), std::min(members.size(), event.members.size()), event.members.begin());
      heap_.events().Push({.time = std::chrono::system_clock::now(), .what = event});
    }
    deadlocked_ = deadlocked;
    confirmed_ = std::move(ids);
  }

  [[nodiscard]] jsize Count(const char* search) const {
    auto* ids = jni_.Call<jlongArray>(bean_, search, "()[J");
    return ids == nullptr ? 0 : jni_.env()->GetArrayLength(ids);
  }

  Jni& jni_;
  HeapModel& heap_;
  jobject bean_;
  JavaThreads threads_;
  std::chrono::seconds least_period_;
  std::size_t total_ = 0;
  Waiters last_scan_;
  std::chrono::steady_clock::time_point scanned_at_ = std::chrono::steady_clock::now();
  /// By how much the scan that first saw these waiters was late.
  std::chrono::seconds behind_{};
  std::vector<ThreadId> confirmed_;
  jsize deadlocked_ = 0, on_monitors_ = 0;
};

}  // namespace

std::unique_ptr<Source> MakeDeadlocks(const JvmContext& context) { return std::make_unique<Deadlocks>(context); }

}  // namespace jvm_exporter
