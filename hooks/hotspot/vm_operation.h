#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <string_view>

namespace jvm_exporter {

/// Finds the name of the operation that HotSpot's VM thread is carrying out. No field has it, but the thread keeps a
/// line about it, for its crash log, on the stack on which it calls the GC hook. For that hook alone.
class VmOperation {
 public:
  /// The name in a copy of the top of that stack, as in "Shenandoah Full GC", perhaps with more after it. Empty if no
  /// operation is under way, or if there is no such line, as under -XX:-LogEvents. For any thread.
  static std::string_view NameIn(std::string_view stack) noexcept;

  /// The same from the stack of this thread; valid until the next call.
  std::string_view Name() noexcept;

 private:
  std::uintptr_t Search(std::uintptr_t stack_top) noexcept;

  /// A line is in the same place each time, and any other is in the same frame, within this many bytes.
  static constexpr std::size_t kReach = 512;

  std::uintptr_t found_at_ = 0;
  std::uintptr_t found_under_ = 0;
  int searches_left_ = 8;
  std::array<std::uint64_t, 2 * kReach / sizeof(std::uint64_t)> frame_{};
};

}  // namespace jvm_exporter
