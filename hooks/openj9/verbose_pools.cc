#include "hooks/openj9/verbose_pools.h"

#include <algorithm>
#include <string_view>

#include "hooks/jvm/collector_rules.h"

namespace jvm_exporter {
namespace {

struct Space {
  /// The `type` of its `mem` element.
  std::string_view type;
  std::string_view pool;
};

enum SpaceIndex : std::uint8_t { kNursery, kAllocate, kSurvivor, kTenure, kSoa, kLoa, kEden, kBalancedOld };

constexpr auto kSpaces = std::to_array<Space>({
    {"nursery", "nursery"},  // Only where the log does not divide it, as before Java 7.
    {"allocate", "nursery-allocate"},
    {"survivor", "nursery-survivor"},
    {"tenure", "tenured"},  // Only where there is no large-object area.
    {"soa", "tenured-SOA"},
    {"loa", "tenured-LOA"},
    {"eden", "balanced-eden"},
    {"<never written>", "balanced-old"},
});

std::optional<Level> LevelOf(const Element& element) {
  const std::optional<Bytes> free = element.Number("free");
  const std::optional<Bytes> total = element.Number("total");
  if (!free || !total || *free > *total) return std::nullopt;
  return Level{.used = *total - *free, .committed = *total};
}

}  // namespace

void VerbosePools::ReadLimits(const Stanza& initialized) {
  if (origin_ != VerboseGcOrigin::kFile) return;
  for (const Element& element : initialized.elements) {
    if (element.name() != "attribute") continue;
    const std::string_view name = element.Text("name");
    if (name == "maxHeapSize") heap_limits_.max = element.Number("value");
    if (name == "initialHeapSize") heap_limits_.init = element.Number("value");
  }
  Watch(HeapModel::kHeap);
}

bool VerbosePools::IsEvacuating(const Stanza& stanza) {
  return std::ranges::any_of(stanza.elements, [](const Element& element) {
    return element.name() == "mem" && element.Text("type") == "evacuate";
  });
}

PoolLevels VerbosePools::ReadLevels(const Stanza& stanza) {
  PoolLevels levels;
  levels[HeapModel::kHeap] = LevelOf(stanza.Find("mem-info"));
  Watch(HeapModel::kHeap);
  if (const std::optional<PoolId> whole = WholeHeapPool()) {
    levels[*whole] = levels[HeapModel::kHeap];
    Watch(*whole);
    return levels;
  }

  std::array<std::optional<Element>, kSpaces.size()> written;
  const bool evacuating = IsEvacuating(stanza);
  for (const Element& element : stanza.elements) {
    if (element.name() != "mem") continue;
    const std::string_view type = element.Text("type");
    const auto* space = std::ranges::find(kSpaces, type, &Space::type);
    if (space != kSpaces.end()) written[static_cast<std::size_t>(space - kSpaces.begin())] = element;
  }
  if (written[kAllocate] || evacuating) written[kNursery].reset();
  if (written[kSoa]) written[kTenure].reset();

  // The model sums the heap from its pools unless one is missing, so it must know of those that are not written:
  // the nursery's halves during a concurrent scavenge, and all of the balanced heap but eden.
  if (evacuating) PoolOf(kAllocate);
  if (written[kEden]) PoolOf(kBalancedOld);

  for (std::size_t space = 0; space < kSpaces.size(); ++space) {
    if (!written[space]) continue;
    const PoolId pool = PoolOf(space);
    levels[pool] = LevelOf(*written[space]);
    Watch(pool);
  }
  LimitOldPool(levels);
  return levels;
}

PoolId VerbosePools::PoolOf(std::size_t space) {
  std::optional<PoolId>& id = pools_.at(space);
  const std::string_view name = kSpaces.at(space).pool;
  if (!id) id = heap_.AddPool(name, RoleOfPool(name, true));
  return *id;
}

std::optional<PoolId> VerbosePools::WholeHeapPool() const {
  const auto pools = heap_.pools();
  const auto pool = std::ranges::find(pools, "Java heap", &PoolState::name);
  return pool != pools.end() ? std::optional<PoolId>(pool - pools.begin()) : std::nullopt;
}

void VerbosePools::Watch(PoolId pool) {
  heap_.SetExactness(pool, {.usage = true, .collection_usage = true});
  if (origin_ != VerboseGcOrigin::kFile) return;
  heap_.SetLimits(pool, pool == HeapModel::kHeap ? heap_limits_ : heap_.pool(pool).limits());
}

/// A log gives no pool's max. The old pool can grow into all of the heap's that the other pools have not taken.
void VerbosePools::LimitOldPool(const PoolLevels& levels) {
  const std::optional<Level>& whole = levels[HeapModel::kHeap];
  if (!heap_limits_.max || !whole || whole->committed > *heap_limits_.max) return;
  for (const std::optional<PoolId> pool : {pools_[kTenure], pools_[kSoa]}) {
    if (!pool || !levels[*pool]) continue;
    heap_.SetLimits(*pool, {.max = levels[*pool]->committed + *heap_limits_.max - whole->committed});
  }
}

}  // namespace jvm_exporter
