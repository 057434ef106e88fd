#include <stdexcept>
#include <string_view>

#include "hooks/hotspot/sources.h"
#include "hooks/hotspot/vm_flags.h"
#include "hooks/hotspot/vm_memory.h"
#include "metrics/catalog/hotspot.h"

namespace jvm_exporter {
namespace {

/// G1's own counts, at addresses that last as long as the JVM.
class G1Regions final : public Source {
 public:
  explicit G1Regions(const VmStructs& structs) : sets_count_bytes_(structs.Field("HeapRegionSetBase::_count")) {
    VmMemory memory;
    const auto at = [&](std::string_view names, std::uintptr_t object) {
      const std::optional<VmField> field = structs.Field(names);
      if (!field || (!field->is_static && object == 0))
        throw std::runtime_error("this JVM does not say where G1's regions are");
      return field->is_pointer ? memory.Require<std::uintptr_t>(field->In(object)) : field->In(object);
    };
    const auto size_of = [&](std::uintptr_t set) {
      return sets_count_bytes_ ? at("HeapRegionSetCount::_capacity", at("HeapRegionSetBase::_count", set))
                               : at("G1HeapRegionSetBase::_length|HeapRegionSetBase::_length", set);
    };
    const std::uintptr_t heap = at("Universe::_collectedHeap", 0);
    const std::uintptr_t sizes = at("G1CollectedHeap::_monitoring_support|G1CollectedHeap::_g1mm", heap);
    region_size_ = memory.Require<std::size_t>(at("G1HeapRegion::GrainBytes|HeapRegion::GrainBytes", 0));
    eden_bytes_ = at("G1MonitoringSupport::_eden_space_used|G1MonitoringSupport::_eden_used", sizes);
    survivor_bytes_ =
        at("G1MonitoringSupport::_survivor_space_committed|G1MonitoringSupport::_survivor_committed", sizes);
    old_set_ = size_of(at("G1CollectedHeap::_old_set", heap));
    humongous_set_ = size_of(at("G1CollectedHeap::_humongous_set", heap));
    if (region_size_ == 0) throw std::runtime_error("G1 has no region size");
  }

  void Read(Snapshot& out) override {
    VmMemory memory;
    const auto regions = [&](std::uintptr_t bytes) {
      return (memory.Require<std::size_t>(bytes) + region_size_ - 1) / region_size_;
    };
    const auto regions_in = [&](std::uintptr_t set) {
      return sets_count_bytes_ ? regions(set) : memory.Require<std::uint32_t>(set);
    };
    out.Add(family::kGcRegions, {"eden"}, regions(eden_bytes_));
    out.Add(family::kGcRegions, {"survivor"}, regions(survivor_bytes_));
    out.Add(family::kGcRegions, {"old"}, regions_in(old_set_));
    out.Add(family::kGcRegions, {"humongous"}, regions_in(humongous_set_));
  }

 private:
  /// On JDK 8 the length of a set counts a humongous object once, however many regions it takes.
  bool sets_count_bytes_;
  std::size_t region_size_;
  std::uintptr_t eden_bytes_, survivor_bytes_, old_set_, humongous_set_;
};

}  // namespace

std::unique_ptr<Source> MakeGcRegions(const SourceContext& context) {
  const VmStructs& structs = context.hotspot->structs();
  return VmFlags(structs).IsOn("UseG1GC") ? std::make_unique<G1Regions>(structs) : nullptr;
}

}  // namespace jvm_exporter
