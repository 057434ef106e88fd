#include "hooks/hotspot/struct_probe.h"

#include <algorithm>
#include <array>
#include <stdexcept>
#include <string>

namespace jvm_exporter {
namespace {

/// Each step is a field, with the names that it has had in different JDKs.
using Steps = std::array<std::string_view, 3>;

struct Fields {
  Steps used;
  Steps committed;
  Steps bottom{};
};

struct Recipe {
  std::string_view pool;
  /// From the heap to the object that has the fields.
  Steps owner;
  Fields fields;
  bool reads_whole_heap = false;
};

constexpr Fields kContiguousSpace{
    {"ContiguousSpace::_top"}, {"ContiguousSpace::_end|Space::_end"}, {"ContiguousSpace::_bottom|Space::_bottom"}};
constexpr Fields kMutableSpace{{"MutableSpace::_top"},
                               {"MutableSpace::_end|ImmutableSpace::_end"},
                               {"MutableSpace::_bottom|ImmutableSpace::_bottom"}};
constexpr Fields kShenandoahGeneration{{"ShenandoahHeap::_global_generation", "ShenandoahGeneration::_used"},
                                       {"ShenandoahHeap::_committed"}};
constexpr Fields kShenandoahFreeSet{{"ShenandoahHeap::_free_set", "ShenandoahFreeSet::_total_global_used"},
                                    {"ShenandoahHeap::_committed"}};

constexpr std::string_view kDefNew = "SerialHeap::_young_gen|GenCollectedHeap::_young_gen|GenCollectedHeap::_gens";
constexpr Steps kDefNewEden = {kDefNew, "DefNewGeneration::_eden_space"};
constexpr Steps kDefNewSurvivor = {kDefNew, "DefNewGeneration::_from_space"};
constexpr Steps kG1 = {"G1CollectedHeap::_monitoring_support|G1CollectedHeap::_g1mm"};

// Where a pool has several recipes, the first whose fields all exist is taken.
constexpr Recipe kRecipes[] = {
    {"Eden Space", kDefNewEden, kContiguousSpace},
    {"Survivor Space", kDefNewSurvivor, kContiguousSpace},
    {"Tenured Gen",
     {"SerialHeap::_old_gen|GenCollectedHeap::_old_gen|GenCollectedHeap::_gens[1]",
      "TenuredGeneration::_the_space|OneContigSpaceCardGeneration::_the_space"},
     kContiguousSpace},
    {"Par Eden Space", kDefNewEden, kContiguousSpace},
    {"Par Survivor Space", kDefNewSurvivor, kContiguousSpace},
    {"PS Eden Space", {"ParallelScavengeHeap::_young_gen", "PSYoungGen::_eden_space"}, kMutableSpace},
    {"PS Survivor Space", {"ParallelScavengeHeap::_young_gen", "PSYoungGen::_from_space"}, kMutableSpace},
    {"PS Old Gen", {"ParallelScavengeHeap::_old_gen", "PSOldGen::_object_space"}, kMutableSpace},
    {"G1 Eden Space",
     kG1,
     {{"G1MonitoringSupport::_eden_space_used|G1MonitoringSupport::_eden_used"},
      {"G1MonitoringSupport::_eden_space_committed|G1MonitoringSupport::_eden_committed"}}},
    {"G1 Survivor Space",
     kG1,
     {{"G1MonitoringSupport::_survivor_space_used|G1MonitoringSupport::_survivor_used"},
      {"G1MonitoringSupport::_survivor_space_committed|G1MonitoringSupport::_survivor_committed"}}},
    {"G1 Old Gen",
     kG1,
     {{"G1MonitoringSupport::_old_gen_used|G1MonitoringSupport::_old_used"},
      {"G1MonitoringSupport::_old_gen_committed|G1MonitoringSupport::_old_committed"}}},
    // JDK 21 has both ZGCs, and there the one with this pool goes by X.
    {"ZHeap",
     {"XCollectedHeap::_heap|ZCollectedHeap::_heap", "XHeap::_page_allocator|ZHeap::_page_allocator"},
     {{"XPageAllocator::_used|ZPageAllocator::_used"}, {"XPageAllocator::_capacity|ZPageAllocator::_capacity"}}},
    {"ZHeap",
     {"ZCollectedHeap::_heap", "ZHeap::_page_allocator"},
     {{"ZPageAllocator::_used"}, {"ZPageAllocator::_physical", "ZPhysicalMemoryManager::_capacity"}}},
    {"Shenandoah", {}, {{"ShenandoahHeap::_used"}, {"ShenandoahHeap::_committed"}}},
    {"Shenandoah", {}, kShenandoahGeneration},
    {"Shenandoah", {}, kShenandoahFreeSet},
    {"Shenandoah Old Gen", {}, kShenandoahGeneration, true},
    {"Shenandoah Old Gen", {}, kShenandoahFreeSet, true},
};

/// Sets `missing` to the name of a field that the JVM does not have.
std::vector<VmField> Resolve(const VmStructs& structs, const Steps& owner, const Steps& rest, std::string& missing) {
  std::vector<VmField> path;
  if (rest[0].empty()) return path;
  for (const Steps& steps : {Steps{"Universe::_collectedHeap"}, owner, rest}) {
    for (const std::string_view step : steps) {
      if (step.empty()) continue;
      const std::optional<VmField> field = structs.Field(step);
      if (!field || (path.empty() && !field->is_static)) missing = step.substr(0, step.find('|'));
      path.push_back(field.value_or(VmField{}));
    }
  }
  return path;
}

}  // namespace

std::optional<StructProbe> StructProbe::Find(const VmStructs& structs, std::string_view pool) {
  std::string missing;
  for (const Recipe& recipe : kRecipes) {
    if (recipe.pool != pool) continue;
    missing.clear();
    StructProbe probe;
    probe.used_ = Resolve(structs, recipe.owner, recipe.fields.used, missing);
    probe.committed_ = Resolve(structs, recipe.owner, recipe.fields.committed, missing);
    probe.bottom_ = Resolve(structs, recipe.owner, recipe.fields.bottom, missing);
    probe.reads_whole_heap_ = recipe.reads_whole_heap;
    if (missing.empty()) return probe;
  }
  if (missing.empty()) return std::nullopt;
  throw std::runtime_error("this JVM has no field " + missing + ", so " + std::string(pool) + " is only sampled");
}

[[gnu::hot]] std::optional<std::uintptr_t> StructProbe::Follow(const Path& path, VmMemory& memory) noexcept {
  std::uintptr_t at = 0;
  for (const VmField& field : path) {
    at = field.In(at);
    if (&field == &path.back()) return memory.Read<std::uintptr_t>(at);
    if (field.is_pointer) at = memory.Read<std::uintptr_t>(at).value_or(0);
    if (at == 0) return std::nullopt;
  }
  return at;
}

[[gnu::hot]] std::optional<Level> StructProbe::Read(VmMemory& memory) const noexcept {
  const std::optional<std::uintptr_t> bottom = Follow(bottom_, memory);
  const std::optional<std::uintptr_t> used = Follow(used_, memory);
  const std::optional<std::uintptr_t> committed = Follow(committed_, memory);
  if (!bottom || !used || !committed) return std::nullopt;
  const Level level{static_cast<Bytes>(*used - *bottom), static_cast<Bytes>(*committed - *bottom)};
  if (level.used < 0 || level.committed < 0) return std::nullopt;
  return Level{level.used, std::max(level.used, level.committed)};
}

}  // namespace jvm_exporter
