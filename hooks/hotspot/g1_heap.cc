#include "hooks/hotspot/g1_heap.h"

#include <algorithm>
#include <stdexcept>

namespace jvm_exporter {
namespace {

/// G1 aims at 2,048. It has this many in a heap of 2 TiB, or if it is told to keep them small.
constexpr std::size_t kMostRegions = std::size_t{1} << 16;

std::uintptr_t WordAt(std::uintptr_t address) noexcept { return *reinterpret_cast<const std::uintptr_t*>(address); }

}  // namespace

G1Sets::G1Sets(const HeapFields& fields)
    : sets_count_bytes_(fields.Has("HeapRegionSetBase::_count")),
      region_size_(memory_.Require<Bytes>(fields.In(0, "G1HeapRegion::GrainBytes|HeapRegion::GrainBytes"))) {
  if (region_size_ <= 0) throw std::runtime_error("G1 has no region size");
  const auto size_of = [&](std::uintptr_t set) {
    if (sets_count_bytes_)
      return fields.In(fields.In(set, "HeapRegionSetBase::_count"), "HeapRegionSetCount::_capacity");
    return fields.In(set, "G1HeapRegionSetBase::_length|G1HeapRegionSetBase::_num_regions|HeapRegionSetBase::_length");
  };
  const std::uintptr_t sizes = fields.InHeap("G1CollectedHeap::_monitoring_support|G1CollectedHeap::_g1mm");
  eden_bytes_ = fields.In(sizes, "G1MonitoringSupport::_eden_space_used|G1MonitoringSupport::_eden_used");
  survivor_bytes_ =
      fields.In(sizes, "G1MonitoringSupport::_survivor_space_committed|G1MonitoringSupport::_survivor_committed");
  old_set_ = size_of(fields.InHeap("G1CollectedHeap::_old_set"));
  humongous_set_ = size_of(fields.InHeap("G1CollectedHeap::_humongous_set"));
}

[[gnu::hot]] std::optional<G1Sets::Counts> G1Sets::Read() noexcept {
  bool readable = true;
  const auto checked = [&](auto value) -> std::int64_t {
    readable = readable && value >= 0;
    return value.value_or(0);
  };
  const auto regions = [&](std::uintptr_t address) {
    const Bytes bytes = checked(memory_.Read<Bytes>(address));
    return bytes / region_size_ + (bytes % region_size_ != 0 ? 1 : 0);
  };
  const auto regions_in = [&](std::uintptr_t set) {
    return sets_count_bytes_ ? regions(set) : checked(memory_.Read<std::int32_t>(set));
  };
  const Counts counts{regions(eden_bytes_), regions(survivor_bytes_), regions_in(old_set_), regions_in(humongous_set_)};
  return readable ? std::optional(counts) : std::nullopt;
}

G1RegionTable::G1RegionTable(const HeapFields& fields)
    : bottom_(fields.Field("G1HeapRegion::_bottom|HeapRegion::_bottom|Space::_bottom")),
      top_(fields.Field("G1HeapRegion::_top|HeapRegion::_top|G1ContiguousSpace::_top|G1OffsetTableContigSpace::_top")) {
  const std::uintptr_t array =
      fields.In(fields.InHeap("G1CollectedHeap::_hrm"), "G1HeapRegionManager::_regions|HeapRegionManager::_regions");
  const auto table = memory_.Require<std::uintptr_t>(fields.Field("G1HeapRegionTable::_base").In(array));
  const auto length = memory_.Require<std::size_t>(fields.In(array, "G1HeapRegionTable::_length"));
  if (length > kMostRegions) throw std::runtime_error("G1 has more than 65,536 regions, too many to add up in a pause");
  memory_.Require<std::uintptr_t>(table);
  if (!memory_.Has(table, length * sizeof(void*))) throw std::runtime_error("G1's regions are not where it says");
  table_ = reinterpret_cast<const std::uintptr_t*>(table);
  checked_.resize(length);
}

[[gnu::hot]] std::optional<Bytes> G1RegionTable::Used() noexcept {
  std::uintptr_t used = 0;
  std::uintptr_t counted_up_to = 0;
  for (std::size_t i = 0; i < checked_.size(); ++i) {
    // Each region is a miss of its own. A prefetch cannot fault.
    constexpr std::size_t kAhead = 24;
    const std::uintptr_t later = table_[std::min(i + kAhead, checked_.size() - 1)];
    if (later != 0) __builtin_prefetch(reinterpret_cast<const void*>(top_.In(later)));
    const std::uintptr_t region = table_[i];
    if (region == 0) continue;
    if (region != checked_[i]) {
      if (!memory_.Read<std::uintptr_t>(bottom_.In(region)) || !memory_.Read<std::uintptr_t>(top_.In(region))) {
        return std::nullopt;
      }
      checked_[i] = region;
    }
    // On JDK 8 the first region of a humongous object reaches over the others.
    const std::uintptr_t bottom = WordAt(bottom_.In(region));
    if (bottom < counted_up_to) continue;
    counted_up_to = WordAt(top_.In(region));
    used += counted_up_to - bottom;
  }
  return static_cast<Bytes>(used);
}

}  // namespace jvm_exporter
