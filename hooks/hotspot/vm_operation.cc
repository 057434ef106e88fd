#include "hooks/hotspot/vm_operation.h"

#include <pthread.h>

#include "hooks/hotspot/vm_memory.h"

namespace jvm_exporter {
namespace {

constexpr std::uintptr_t kDeepestStack = std::uintptr_t{1} << 20;
/// What comes before the name in a line.
constexpr std::string_view kLead = "VM operation: ";
/// JDK 8 and 11 do all queued operations in one safepoint. Each but the first has a second line, with this before the
/// lead.
constexpr std::string_view kCoalesced = "coalesced safepoint ";

/// These bytes belong to other functions' frames.
template <typename T>
__attribute__((no_sanitize("address"))) T Peek(std::uintptr_t address) noexcept {
  return *reinterpret_cast<const volatile T*>(address);
}

bool LeadIsAt(std::uintptr_t address) noexcept {
  for (const char expected : kLead) {
    if (Peek<char>(address++) != expected) return false;
  }
  return true;
}

}  // namespace

[[gnu::hot]] std::string_view VmOperation::NameIn(std::string_view stack) noexcept {
  // The highest of each kind, because copies of older lines may lie in the frames below.
  std::string_view first, coalesced;
  for (std::size_t at = stack.find(kLead); at != std::string_view::npos; at = stack.find(kLead, at + 1)) {
    const std::string_view rest = stack.substr(at + kLead.size());
    const std::string_view name = rest.substr(0, rest.find('\0'));
    // A line stays once its operation is over.
    (stack.substr(0, at).ends_with(kCoalesced) ? coalesced : first) = name.ends_with(" done") ? "" : name;
  }
  return coalesced.empty() ? first : coalesced;
}

[[gnu::hot]] std::string_view VmOperation::Name() noexcept {
  // The C library keeps a thread's own record just above its stack.
  const auto stack_top = static_cast<std::uintptr_t>(pthread_self());
  if (found_under_ != stack_top || found_at_ == 0 || !LeadIsAt(found_at_)) {
    found_at_ = Search(stack_top);
    found_under_ = stack_top;
  }
  if (found_at_ == 0) return {};
  const std::uintptr_t first = found_at_ / sizeof(std::uint64_t) * sizeof(std::uint64_t) - kReach;
  for (std::size_t i = 0; i < frame_.size(); ++i) frame_[i] = Peek<std::uint64_t>(first + i * sizeof(std::uint64_t));
  return NameIn({reinterpret_cast<const char*>(frame_.data()), sizeof(frame_)});
}

// From the top down, for the reason in NameIn.
std::uintptr_t VmOperation::Search(std::uintptr_t stack_top) noexcept {
  const auto here = reinterpret_cast<std::uintptr_t>(__builtin_frame_address(0));
  if (searches_left_ == 0 || stack_top - here > kDeepestStack) return 0;
  if (VmMemory().Has(here, stack_top - here)) {
    for (std::uintptr_t at = stack_top - kReach; at > here + kReach; --at) {
      if (LeadIsAt(at)) return at;
    }
  }
  --searches_left_;
  return 0;
}

}  // namespace jvm_exporter
