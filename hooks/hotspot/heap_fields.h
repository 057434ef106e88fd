#pragma once

#include <cstdint>
#include <string_view>

#include "hooks/hotspot/vm_memory.h"
#include "hooks/hotspot/vm_structs.h"

namespace jvm_exporter {

/// Finds the addresses of fields of the collector's, which last as long as the JVM. All but `Has` throw
/// std::runtime_error if this JVM lacks the field or it cannot be read. `names` is as for VmStructs::Field.
class HeapFields {
 public:
  explicit HeapFields(const VmStructs& structs) : structs_(structs), heap_(In(0, "Universe::_collectedHeap")) {}

  [[nodiscard]] bool Has(std::string_view names) const { return structs_.Field(names).has_value(); }
  [[nodiscard]] VmField Field(std::string_view names) const;

  /// The address of a field of `object`, or of what the field points to.
  [[nodiscard]] std::uintptr_t In(std::uintptr_t object, std::string_view names) const;
  [[nodiscard]] std::uintptr_t InHeap(std::string_view names) const { return In(heap_, names); }

 private:
  const VmStructs& structs_;
  std::uintptr_t heap_;
};

}  // namespace jvm_exporter
