#include <stdexcept>

#include "hooks/hotspot/g1_heap.h"
#include "hooks/hotspot/sources.h"
#include "hooks/source/function_source.h"
#include "metrics/catalog/hotspot.h"

namespace jvm_exporter {

std::unique_ptr<Source> MakeGcRegions(const SourceContext& context) {
  const VmStructs& structs = context.hotspot->structs();
  if (!context.hotspot->flags().IsOn("UseG1GC")) return nullptr;
  return SourceOf([sets = G1Sets(HeapFields(structs))](Snapshot& out) {
    // Scrapes may read at once, so each has a copy.
    const std::optional<G1Sets::Counts> regions = G1Sets(sets).Read();
    if (!regions) throw std::runtime_error("this JVM describes G1's regions wrongly");
    out.Add(family::kGcRegions, {"eden"}, regions->eden);
    out.Add(family::kGcRegions, {"survivor"}, regions->survivor);
    out.Add(family::kGcRegions, {"old"}, regions->old);
    out.Add(family::kGcRegions, {"humongous"}, regions->humongous);
  });
}

}  // namespace jvm_exporter
