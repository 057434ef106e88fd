#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string_view>

namespace jvm_exporter {

struct VmField {
  /// The address of a static field; the offset of any other.
  std::uintptr_t location = 0;
  bool is_static = false;
  /// Whether the field holds the address of an object, not the object itself.
  bool is_pointer = false;

  [[nodiscard]] std::uintptr_t In(std::uintptr_t object) const noexcept {
    return is_static ? location : object + location;
  }
};

/// The description of its own data structures that HotSpot exports for debuggers. Thread-safe.
class VmStructs {
 public:
  /// Nothing if `library`, a handle from dlopen, is not HotSpot.
  static std::optional<VmStructs> Open(void* library);

  /// Looks up "Type::_field", or the first that exists of "A::_x|B::_y", for the names that change between JDKs.
  /// A name that ends in "[1]" is the second element of an array of pointers.
  [[nodiscard]] std::optional<VmField> Field(std::string_view names) const;

  /// The same for the size of a type.
  [[nodiscard]] std::optional<std::size_t> SizeOf(std::string_view names) const;

 private:
  struct Table {
    std::uintptr_t first, stride, type_name;
  };

  VmStructs() = default;

  Table fields_{}, types_{};
  std::uintptr_t field_name_ = 0, field_type_ = 0, field_is_static_ = 0, field_offset_ = 0, field_address_ = 0;
  std::uintptr_t type_size_ = 0;
};

}  // namespace jvm_exporter
