#include "hooks/hotspot/vm_operation.h"

#include <pthread.h>

#include "hooks/hotspot/vm_memory.h"

namespace jvm_exporter {
namespace {

constexpr std::uintptr_t kDeepestStack = std::uintptr_t{1} << 20;

/// These bytes belong to other functions' frames.
__attribute__((no_sanitize("address"))) char ByteAt(std::uintptr_t address) noexcept {
  return *reinterpret_cast<const volatile char*>(address);
}

bool LeadIsAt(std::uintptr_t address) noexcept {
  for (const char expected : VmOperation::kLead) {
    if (ByteAt(address++) != expected) return false;
  }
  return true;
}

}  // namespace

[[gnu::hot]] std::string_view VmOperation::Name() noexcept {
  // The C library keeps a thread's own record just above its stack.
  const auto stack_top = static_cast<std::uintptr_t>(pthread_self());
  if (found_under_ != stack_top || found_at_ == 0 || !LeadIsAt(found_at_)) {
    found_at_ = Search(stack_top);
    found_under_ = stack_top;
  }
  if (found_at_ == 0) return {};
  std::size_t size = 0;
  while (size < name_.size() && (name_[size] = ByteAt(found_at_ + kLead.size() + size)) != '\0') ++size;
  return {name_.data(), size};
}

// From the top down, because copies of older lines may lie in the frames below.
std::uintptr_t VmOperation::Search(std::uintptr_t stack_top) noexcept {
  const auto here = reinterpret_cast<std::uintptr_t>(__builtin_frame_address(0));
  if (searches_left_ == 0 || stack_top - here > kDeepestStack) return 0;
  if (VmMemory().Has(here, stack_top - here)) {
    for (std::uintptr_t at = stack_top - kLead.size() - name_.size(); at > here; --at) {
      if (LeadIsAt(at)) return at;
    }
  }
  --searches_left_;
  return 0;
}

}  // namespace jvm_exporter
