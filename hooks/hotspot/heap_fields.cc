#include "hooks/hotspot/heap_fields.h"

#include <stdexcept>
#include <string>

namespace jvm_exporter {

VmField HeapFields::Field(std::string_view names) const {
  const std::optional<VmField> field = structs_.Field(names);
  if (!field) throw std::runtime_error("this JVM has no field " + std::string(names.substr(0, names.find('|'))));
  return *field;
}

std::uintptr_t HeapFields::In(std::uintptr_t object, std::string_view names) const {
  const VmField field = Field(names);
  VmMemory memory;
  const std::uintptr_t address = field.is_pointer ? memory.Require<std::uintptr_t>(field.In(object)) : field.In(object);
  memory.Require<char>(address);
  return address;
}

}  // namespace jvm_exporter
