#pragma once

#include <array>
#include <concepts>
#include <cstddef>
#include <cstdint>
#include <string_view>

namespace jvm_exporter {

/// Text that is held in place, cut to `kCapacity` bytes, so that a GC hook can make it and an event owns it.
template <std::size_t kCapacity>
class EventText {
 public:
  EventText() = default;
  EventText(const std::convertible_to<std::string_view> auto& text) noexcept
      : size_(static_cast<std::uint8_t>(std::string_view(text).copy(bytes_.data(), kCapacity))) {}

  [[nodiscard]] std::string_view view() const { return {bytes_.data(), size_}; }

 private:
  static_assert(kCapacity <= UINT8_MAX);

  std::array<char, kCapacity> bytes_{};
  std::uint8_t size_ = 0;
};

}  // namespace jvm_exporter
