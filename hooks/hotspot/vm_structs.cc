#include "hooks/hotspot/vm_structs.h"

#include <dlfcn.h>

#include <algorithm>
#include <utility>

namespace jvm_exporter {
namespace {

/// The tables are constants of libjvm's. Only what they describe may be elsewhere than they say, and needs a VmMemory.
template <typename T>
T ReadTable(std::uintptr_t address) {
  return *reinterpret_cast<const T*>(address);
}

std::string_view TextAt(std::uintptr_t address) {
  const auto* text = ReadTable<const char*>(address);
  return text != nullptr ? text : "";
}

/// Takes the first of some names that are joined by '|'.
std::string_view TakeName(std::string_view& names) {
  const std::string_view name = names.substr(0, names.find('|'));
  names.remove_prefix(std::min(name.size() + 1, names.size()));
  return name;
}

}  // namespace

std::optional<VmStructs> VmStructs::Open(void* library) {
  VmStructs structs;
  const std::pair<const char*, std::uintptr_t&> symbols[] = {
      {"gHotSpotVMStructs", structs.fields_.first},
      {"gHotSpotVMStructEntryArrayStride", structs.fields_.stride},
      {"gHotSpotVMStructEntryTypeNameOffset", structs.fields_.type_name},
      {"gHotSpotVMStructEntryFieldNameOffset", structs.field_name_},
      {"gHotSpotVMStructEntryTypeStringOffset", structs.field_type_},
      {"gHotSpotVMStructEntryIsStaticOffset", structs.field_is_static_},
      {"gHotSpotVMStructEntryOffsetOffset", structs.field_offset_},
      {"gHotSpotVMStructEntryAddressOffset", structs.field_address_},
      {"gHotSpotVMTypes", structs.types_.first},
      {"gHotSpotVMTypeEntryArrayStride", structs.types_.stride},
      {"gHotSpotVMTypeEntryTypeNameOffset", structs.types_.type_name},
      {"gHotSpotVMTypeEntrySizeOffset", structs.type_size_},
  };
  for (const auto& [name, value] : symbols) {
    const void* symbol = dlsym(library, name);
    if (symbol == nullptr) return std::nullopt;
    value = *static_cast<const std::uintptr_t*>(symbol);
  }
  if (structs.fields_.first == 0 || structs.types_.first == 0) return std::nullopt;
  return structs;
}

std::optional<VmField> VmStructs::Field(std::string_view names) const {
  while (!names.empty()) {
    std::string_view name = TakeName(names);
    const bool second_element = name.ends_with("[1]");
    if (second_element) name.remove_suffix(3);
    const std::size_t split = name.rfind("::");
    for (std::uintptr_t entry = fields_.first;; entry += fields_.stride) {
      const std::string_view owner = TextAt(entry + fields_.type_name);
      if (owner.empty()) break;
      if (owner != name.substr(0, split) || TextAt(entry + field_name_) != name.substr(split + 2)) continue;
      const bool is_static = ReadTable<std::int32_t>(entry + field_is_static_) != 0;
      const std::string_view type = TextAt(entry + field_type_);
      const auto location = ReadTable<std::uintptr_t>(entry + (is_static ? field_address_ : field_offset_));
      // A field with no stated type is an array of pointers, wherever we use one.
      return VmField{location + (second_element ? sizeof(void*) : 0), is_static, type.empty() || type.ends_with('*')};
    }
  }
  return std::nullopt;
}

std::optional<std::size_t> VmStructs::SizeOf(std::string_view names) const {
  while (!names.empty()) {
    const std::string_view name = TakeName(names);
    for (std::uintptr_t entry = types_.first; !TextAt(entry + types_.type_name).empty(); entry += types_.stride) {
      if (TextAt(entry + types_.type_name) == name) return ReadTable<std::uint64_t>(entry + type_size_);
    }
  }
  return std::nullopt;
}

}  // namespace jvm_exporter
