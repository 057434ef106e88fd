#include "hooks/openj9/old_pool_source.h"

#include <utility>
#include <vector>

#include "hooks/jvm/pool_beans.h"
#include "metrics/jvm/jvm_metrics.h"

namespace jvm_exporter {
namespace {

class OldPoolSource final : public Source {
 public:
  explicit OldPoolSource(const JvmContext& context)
      : jni_(context.jni),
        heap_(context.metrics.heap()),
        pools_(context.jni, context.beans, heap_),
        collectors_(context.beans.Collectors()) {
    std::erase_if(collectors_, [](const NamedBean& gc) { return !CollectsOldObjects(gc.name); });
  }

  void Read(Snapshot& /*out*/) override {
    if (collectors_.empty()) return;
    const NamedBean& global = collectors_.back();
    const auto count = jni_.Call<jlong>(global.bean.get(), "getCollectionCount", "()J");
    if (count <= std::exchange(count_, count)) return;

    heap_.CatchUp();
    for (const PoolBeans::Pool& pool : pools_.all()) {
      if (pool.role != Role::kOld || heap_.pool(pool.id).seen_at_pause_start()) continue;
      CycleEnd end{heap_.AddCollector(global.name, true), Reach::kFull, heap_.epoch(),
                   std::chrono::system_clock::now()};
      end.after[pool.id] = LeftIn(pool);
      heap_.Observe(end);
    }
  }

 private:
  std::optional<Level> LeftIn(const PoolBeans::Pool& pool) {
    // Asking would allocate. But a heap that is still full is much as the collection left it.
    if (heap_.IsFull()) return heap_.pool(pool.id).level();
    const std::optional<Usage> usage = pools_.Ask(pool.bean.get(), "getCollectionUsage");
    return usage ? std::optional(usage->level) : std::nullopt;
  }

  Jni& jni_;
  HeapModel& heap_;
  PoolBeans pools_;
  std::vector<NamedBean> collectors_;
  jlong count_ = 0;
};

}  // namespace

std::unique_ptr<Source> MakeOldPoolSource(const JvmContext& context) {
  return std::make_unique<OldPoolSource>(context);
}

}  // namespace jvm_exporter
