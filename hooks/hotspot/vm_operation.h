#pragma once

#include <array>
#include <cstdint>
#include <string_view>

namespace jvm_exporter {

/// Finds the name of the operation that HotSpot's VM thread is carrying out. No field has it, but the thread keeps a
/// line about it, for its crash log, on the stack on which it calls the GC hook. For that hook alone.
class VmOperation {
 public:
  /// What comes before the name in that line.
  static constexpr std::string_view kLead = "VM operation: ";

  /// As in "Shenandoah Full GC", perhaps with more after it; valid until the next call. Empty if there is no such line,
  /// as under -XX:-LogEvents.
  std::string_view Name() noexcept;

 private:
  std::uintptr_t Search(std::uintptr_t stack_top) noexcept;

  /// The line is in the same place each time.
  std::uintptr_t found_at_ = 0;
  std::uintptr_t found_under_ = 0;
  int searches_left_ = 8;
  std::array<char, 48> name_{};
};

}  // namespace jvm_exporter
