#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <stdexcept>
#include <string>
#include <string_view>

#include "hooks/hotspot/vm_structs.h"

// Reads memory that may be freed or unmapped at any moment, such as a thread's or the heap's. The kernel does the
// copying, so that is an error and no crash; but unlike VmMemory, each read is a system call.

namespace jvm_exporter {

/// The JVM does not describe what was to be read, or it is no longer there.
struct Unreadable : std::runtime_error {
  using std::runtime_error::runtime_error;
};

/// Returns whether all of it could be read.
bool CopyFrom(std::uintptr_t address, std::span<std::byte> into) noexcept;

// The rest throw Unreadable.

template <typename T = std::uintptr_t>
T Peek(std::uintptr_t address) {
  T value{};
  if (!CopyFrom(address, std::as_writable_bytes(std::span(&value, 1)))) throw Unreadable("an address cannot be read");
  return value;
}

std::string PeekText(std::uintptr_t address, std::size_t size);

/// The address of a static field, or the offset of another; `names` are as for VmStructs::Field.
std::uintptr_t Locate(const VmStructs& structs, std::string_view names);
std::size_t SizeOf(const VmStructs& structs, std::string_view type);

/// The names of HotSpot's classes and symbols.
class VmNames {
 public:
  explicit VmNames(const VmStructs& structs);

  [[nodiscard]] std::string OfSymbol(std::uintptr_t symbol) const;
  /// As in "java.lang.String".
  [[nodiscard]] std::string OfClass(std::uintptr_t klass) const;

 private:
  std::uintptr_t class_name_, length_, body_;
};

}  // namespace jvm_exporter
