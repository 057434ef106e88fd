#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <stdexcept>
#include <string_view>

namespace jvm_exporter {

/// Reads the JVM's own variables, which may be changing, at addresses that may be wrong: it asks the kernel about a
/// page before it touches it. It remembers the pages that it has been told are there, so keep one only for addresses
/// that have proved right. For one thread at a time; what is `noexcept` is safe inside a GC pause.
class VmMemory {
 public:
  /// Nothing if the address is bad.
  template <typename T>
  std::optional<T> Read(std::uintptr_t address) noexcept {
    if (address % sizeof(T) != 0 || !HasPageOf(address)) return std::nullopt;
    return __atomic_load_n(reinterpret_cast<const T*>(address), __ATOMIC_RELAXED);
  }

  /// The same, but throws std::runtime_error.
  template <typename T>
  T Require(std::uintptr_t address) {
    const std::optional<T> value = Read<T>(address);
    if (!value) throw std::runtime_error("this JVM describes its memory wrongly: an address cannot be read");
    return *value;
  }

  /// The C string that the pointer at `address` points to; empty for a null pointer. Throws like Require.
  std::string_view RequireText(std::uintptr_t address);

  [[nodiscard]] bool Has(std::uintptr_t address, std::size_t size) noexcept;

 private:
  /// No machine has smaller ones.
  static constexpr std::uintptr_t kPageSize = 4096;

  bool HasPageOf(std::uintptr_t address) noexcept;

  std::array<std::uintptr_t, 16> known_pages_{};
  std::size_t asked_ = 0;
};

}  // namespace jvm_exporter
