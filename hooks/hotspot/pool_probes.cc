#include "hooks/hotspot/pool_probes.h"

#include <algorithm>
#include <bit>
#include <stdexcept>
#include <utility>

namespace jvm_exporter {
namespace {

constexpr int kDisagreementsToDistrust = 3;

std::optional<Level> ReadAfresh(const StructProbe& probe) {
  VmMemory memory;
  return probe.Read(memory);
}

bool Between(Bytes value, Bytes one, Bytes other) {
  return std::min(one, other) <= value && value <= std::max(one, other);
}

}  // namespace

PoolProbes::PoolProbes(const HotSpot& hotspot, JvmMetrics& metrics, bool pauses_are_named)
    : hotspot_(hotspot),
      heap_(metrics.heap()),
      feed_(metrics.AddFeed("pool_probes")),
      pauses_are_named_(pauses_are_named) {}

void PoolProbes::Add(PoolId pool, bool use_perf_data) {
  Slot& slot = slots_[pool];
  if (std::exchange(slot.added, true)) return;
  const std::string& name = heap_.pool(pool).name();
  try {
    if (std::optional<StructProbe> probe = StructProbe::Find(hotspot_.structs(), name)) {
      slots_[probe->reads_whole_heap() ? HeapModel::kHeap : pool].fields = std::move(probe);
    }
  } catch (const std::runtime_error& error) {
    slot.problem = error.what();
  }
  const PoolRule* rule = RuleOfPool(name);
  if (use_perf_data && rule != nullptr && hotspot_.perf() != nullptr) {
    slot.counters = PerfSpace::Find(*hotspot_.perf(), *rule);
    slot.trust_counters = slot.counters.has_value();
  }
  if (slot.fields || slot.counters) in_use_ |= 1U << pool;
  if (name.ends_with("Eden Space")) eden_ = pool;
  if (name.ends_with("Survivor Space")) survivor_ = pool;
  if (heap_.pool(pool).role() == Role::kOld) old_ = pool;
  Report();
}

[[gnu::hot]] std::optional<Generations> PoolProbes::generations() const noexcept {
  const Generations pools{eden_, survivor_, old_};
  if (std::min({pools.eden, pools.survivor, pools.old}) == HeapModel::kHeap) return std::nullopt;
  return pools;
}

[[gnu::hot]] std::optional<Level> PoolProbes::ReadPerfData(PoolId pool) const noexcept {
  const Slot& slot = slots_[pool];
  return slot.trust_counters ? slot.counters->Read() : std::nullopt;
}

std::optional<Level> PoolProbes::Check(PoolId pool, const std::function<std::optional<Level>()>& ask_jvm) {
  const std::optional<StructProbe>& probe = slots_[pool].fields;
  if (!probe) return ask_jvm();
  const GcEpoch epoch = heap_.epoch();
  const std::optional<Level> before = ReadAfresh(*probe);
  const std::optional<Level> truth = ask_jvm();
  const std::optional<Level> after = ReadAfresh(*probe);
  if (truth && epoch % 2 == 0 && epoch == heap_.epoch()) {
    Judge(pool, before && after && Between(truth->used, before->used, after->used) &&
                    Between(truth->committed, before->committed, after->committed));
  }
  return truth;
}

std::optional<Level> PoolProbes::CheckCommitted(PoolId pool, Bytes committed) {
  const Slot& slot = slots_[pool];
  if (!slot.fields) return std::nullopt;
  const GcEpoch epoch = heap_.epoch();
  const std::optional<Level> level = ReadAfresh(*slot.fields);
  if (epoch % 2 != 0 || epoch != heap_.epoch()) return std::nullopt;
  // PerfData can lag behind a change of size, so here a disagreement proves nothing.
  if (level && level->committed == committed) Judge(pool, true);
  return slot.trust_fields ? level : std::nullopt;
}

void PoolProbes::Judge(PoolId pool, bool agrees) {
  Slot& slot = slots_[pool];
  slot.disagreements = agrees ? 0 : slot.disagreements + 1;
  if (agrees ? slot.trust_fields.load() : slot.disagreements != kDisagreementsToDistrust) return;
  slot.trust_fields = agrees;
  slot.problem = agrees ? "" : "the probe of " + heap_.pool(pool).name() + " disagrees with the JVM, so it is sampled";
  Report();
}

void PoolProbes::Report() {
  const bool can_be_exact = heap_.freeing() == Freeing::kInPauses && why_inexact_.empty();
  Exactness whole_heap{can_be_exact, can_be_exact && pauses_are_named_};
  bool all_probed = old_ != HeapModel::kHeap;
  for (PoolId pool = 0; pool < slots_.size(); ++pool) {
    const Slot& slot = slots_[pool];
    if (!slot.added || !IsHeapPool(heap_.pool(pool).role())) continue;
    const Exactness exact{can_be_exact && slot.trust_fields,
                          can_be_exact && pauses_are_named_ && (slot.trust_fields || slot.trust_counters)};
    heap_.SetExactness(pool, exact);
    all_probed = all_probed && slot.trust_fields;
    whole_heap = {whole_heap.usage && exact.usage, whole_heap.collection_usage && exact.collection_usage};
  }
  heap_.SetExactness(HeapModel::kHeap, whole_heap);
  covers_pools_ = all_probed;
  covers_heap_ = all_probed || slots_[HeapModel::kHeap].trust_fields;

  const auto* troubled = std::ranges::find_if(slots_, [](const Slot& slot) { return !slot.problem.empty(); });
  const std::string& problem = troubled != slots_.end() ? troubled->problem : why_inexact_;
  if (problem.empty()) {
    feed_.Succeed();
  } else {
    feed_.Fail(problem);
  }
}

bool PoolProbes::ReadWholeHeap(PoolLevels& levels, VmMemory& memory) const noexcept {
  if (!covers_heap_) return false;
  Read(levels, false, memory);
  return true;
}

void PoolProbes::AllowStandIn(bool allowed) {
  const auto agrees = [](const Slot& slot) { return slot.disagreements == 0; };
  allows_stand_in_ = allowed && covers_pools_ && std::ranges::all_of(slots_, agrees);
}

bool PoolProbes::StandIn(VmMemory& memory) noexcept {
  // Read within the turn: a level from before the sampler's would re-arm a threshold that it has just seen crossed.
  const std::unique_lock turn(turn_, std::try_to_lock);
  return turn && CanStandIn() && Sample(memory);
}

bool PoolProbes::Sample(VmMemory& memory) noexcept {
  PoolSample sample{.epoch = heap_.epoch(), .time = std::chrono::system_clock::now()};
  Read(sample.levels, false, memory);
  if (sample.epoch % 2 != 0 || sample.epoch != heap_.epoch()) return false;
  heap_.Observe(sample);
  return true;
}

[[gnu::hot]] void PoolProbes::Read(PoolLevels& levels, bool perf_data_is_fresh, VmMemory& memory) const noexcept {
  for (std::uint32_t left = in_use_; left != 0; left &= left - 1) {
    const auto pool = static_cast<PoolId>(std::countr_zero(left));
    const Slot& slot = slots_[pool];
    if (slot.trust_fields) {
      levels[pool] = slot.fields->Read(memory);
    } else if (perf_data_is_fresh && slot.trust_counters) {
      levels[pool] = slot.counters->Read();
    }
  }
}

}  // namespace jvm_exporter
