// Polls each collector's count and time, and from the counts learns of the collections that end outside any pause.

#include <algorithm>
#include <limits>
#include <utility>

#include "hooks/jvm/pool_beans.h"
#include "hooks/management/sources.h"
#include "metrics/catalog/gc.h"
#include "metrics/jvm/jvm_metrics.h"

namespace jvm_exporter {
namespace {

/// What a rise in this collector's count has collected, if the GC hook does not report that itself.
Reach PolledReach(const CollectorRules* rules, bool hook_names_pauses, std::string_view gc) {
  // The JVM changes a pool's collection usage only when it collects that pool, so with no rules any count will do.
  if (rules == nullptr) return Reach::kFull;
  const auto cycle = std::ranges::find(rules->cycles, gc, &CycleRule::gc);
  if (cycle != rules->cycles.end()) return cycle->reach;
  const auto pause = std::ranges::find(rules->pauses, gc, &PauseRule::gc);
  if (hook_names_pauses || pause == rules->pauses.end() || pause->reach == Reach::kRemark) return Reach::kNone;
  return pause->reach;
}

class CollectionSource final : public Source {
 public:
  explicit CollectionSource(const JvmContext& context)
      : jni_(context.jni),
        heap_(context.metrics.heap()),
        pools_(context.jni, context.beans, heap_),
        hook_names_pauses_(context.pauses.names_pauses) {
    // After a reload, the last cycle has been reported already or ended at a time that is not known.
    const jlong reported = context.reloaded ? std::numeric_limits<jlong>::max() : 0;
    for (NamedBean& named : context.beans.Collectors()) {
      const Reach reach = PolledReach(pools_.rules(), hook_names_pauses_, named.name);
      const CollectorId id = heap_.AddCollector(named.name, false);
      collectors_.push_back({std::move(named), id, reach, reported, reported});
    }
  }

  void Read(Snapshot& out) override {
    // Once, because each full cycle that is reported puts the heap's room in doubt until the sampler has judged it.
    const bool heap_is_full = heap_.IsFull();
    for (Polled& collector : collectors_) {
      jobject bean = collector.named.bean.get();
      const GcEpoch epoch = heap_.epoch();
      const auto full_pauses = static_cast<jlong>(heap_.full_pauses());
      const auto count = jni_.Call<jlong>(bean, "getCollectionCount", "()J");
      const auto millis = jni_.Call<jlong>(bean, "getCollectionTime", "()J");
      if (count < 0 || millis < 0) continue;
      auto& summary = out.NewSeries(family::kGcCollection, {collector.named.name}).summary;
      summary.sample_count = static_cast<std::uint64_t>(count);
      summary.sample_sum = Seconds(std::chrono::milliseconds(millis));

      // The count can include full pauses that the hook has reported. One just now leaves the two out of step.
      if (collector.reach == Reach::kNone || (full_pauses != static_cast<jlong>(heap_.full_pauses()))) continue;
      const jlong cycles = collector.reach == Reach::kFull ? count - full_pauses : count;
      const Bytes growth = collector.reach == Reach::kFull ? heap_.GrowthDuringCycle(count) : 0;
      const bool has_collected = count > std::exchange(collector.count, count);
      if (cycles > std::exchange(collector.cycles, cycles) && has_collected) {
        ObserveCycle(collector, epoch, growth, heap_is_full);
      } else if (has_collected && !hook_names_pauses_) {
        // The hook has reported what it left, but not whose it was.
        heap_.Observe(CycleEnd{collector.id, Reach::kNone, epoch, std::chrono::system_clock::now()});
      }
    }
  }

 private:
  struct Polled {
    NamedBean named;
    CollectorId id;
    Reach reach;
    jlong count;
    /// Those of them that no hook has reported.
    jlong cycles = 0;
  };

  void ObserveCycle(const Polled& collector, GcEpoch epoch, Bytes growth, bool heap_is_full) {
    CycleEnd end{collector.id, collector.reach, epoch, std::chrono::system_clock::now(), {}, growth};
    for (const PoolBeans::Pool& pool : pools_.all()) {
      if (!IsHeapPool(pool.role)) continue;
      if (heap_is_full) {
        // Asking would allocate. But a heap that is still full is much as the cycle left it.
        end.after[pool.id] = heap_.pool(pool.id).level();
      } else if (const std::optional<Usage> usage = pools_.Ask(pool.bean.get(), "getCollectionUsage")) {
        // All zero is what the JVM says of a pool that it has yet to collect.
        if (pools_.rules() != nullptr || usage->level.committed > 0) end.after[pool.id] = usage->level;
      }
    }
    if (heap_is_full) end.after[HeapModel::kHeap] = heap_.pool(HeapModel::kHeap).level();
    heap_.Observe(end);
  }

  Jni& jni_;
  HeapModel& heap_;
  PoolBeans pools_;
  bool hook_names_pauses_;
  std::vector<Polled> collectors_;
};

}  // namespace

std::unique_ptr<Source> MakeCollectionSource(const JvmContext& context) {
  if (!context.beans.Available()) return nullptr;
  return std::make_unique<CollectionSource>(context);
}

}  // namespace jvm_exporter
