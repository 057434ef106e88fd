#include "hooks/jvmti/heap_lookout.h"

#include <optional>

namespace jvm_exporter {
namespace {

Bytes UsedIn(const PoolLevels& pools) {
  Bytes used = 0;
  for (const std::optional<Level>& level : pools) used += level ? level->used : 0;
  return used;
}

}  // namespace

bool HeapLookout::Look(bool sampler_sleeps) {
  PoolLevels now;
  if (probes_ == nullptr || !probes_->ReadWholeHeap(now, memory_)) return true;
  const PoolLevels before = std::exchange(seen_, now);
  const bool has_moved = before != now;
  is_unreported_ |= has_moved;
  if (is_unreported_ && sampler_sleeps) is_unreported_ = !probes_->StandIn(memory_);
  // The end of a concurrent cycle has no pause.
  const bool was_freed = heap_.freeing() != Freeing::kInPauses && UsedIn(before) > UsedIn(now);
  return has_moved && (was_freed || !probes_->CanStandIn() || matters_());
}

}  // namespace jvm_exporter
