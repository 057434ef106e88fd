#include "hooks/hotspot/vm_memory.h"

#include <sys/syscall.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>

namespace jvm_exporter {
namespace {

/// The kernel copies a signal mask in before it looks at what to do with it, so an order that makes no sense tests the
/// address and changes nothing. That needs no descriptor and no signal handler, and every seccomp profile allows it.
bool KernelCanRead(std::uintptr_t page) noexcept {
  constexpr int kNoSuchOrder = -1;
  constexpr std::size_t kMaskSize = 8;
  const int errno_before = errno;
  const bool readable = syscall(SYS_rt_sigprocmask, kNoSuchOrder, page, nullptr, kMaskSize) != 0 && errno == EINVAL;
  errno = errno_before;
  return readable;
}

}  // namespace

[[gnu::hot]] bool VmMemory::HasPageOf(std::uintptr_t address) noexcept {
  const std::uintptr_t page = address / kPageSize * kPageSize;
  if (page == 0) return false;
  if (std::ranges::find(known_pages_, page) != known_pages_.end()) return true;
  if (!KernelCanRead(page)) return false;
  known_pages_[asked_++ % known_pages_.size()] = page;
  return true;
}

bool VmMemory::Has(std::uintptr_t address, std::size_t size) noexcept {
  for (std::size_t offset = 0; offset < size; offset += kPageSize) {
    if (!HasPageOf(address + offset)) return false;
  }
  return size == 0 || HasPageOf(address + size - 1);
}

std::string_view VmMemory::RequireText(std::uintptr_t address) {
  const auto start = Require<std::uintptr_t>(address);
  if (start == 0) return {};
  const auto* text = reinterpret_cast<const char*>(start);
  std::size_t size = 0;
  while ((size == 0 || (start + size) % kPageSize == 0 ? Require<char>(start + size) : text[size]) != '\0') ++size;
  return {text, size};
}

}  // namespace jvm_exporter
