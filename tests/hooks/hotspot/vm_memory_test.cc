#include "hooks/hotspot/vm_memory.h"

#include <gtest/gtest.h>
#include <sys/mman.h>
#include <unistd.h>

#include <cstring>

namespace jvm_exporter {
namespace {

TEST(VmMemory, ReadsWhatIsThereAndTouchesNothingElse) {
  const auto size = static_cast<std::size_t>(sysconf(_SC_PAGESIZE));
  auto* pages = static_cast<char*>(mmap(nullptr, 2 * size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0));
  std::memset(pages, 'x', size);
  // As the JVM reserves its heap.
  ASSERT_EQ(mprotect(pages + size, size, PROT_NONE), 0);
  const auto good = reinterpret_cast<std::uintptr_t>(pages);

  VmMemory memory;
  EXPECT_EQ(memory.Read<std::uint16_t>(good + size - 2), 0x7878);
  for (const std::uintptr_t bad :
       {good + size, good + 1, std::uintptr_t{0}, std::uintptr_t{8}, std::uintptr_t{1} << 62, ~std::uintptr_t{7}}) {
    EXPECT_EQ(memory.Read<std::uint64_t>(bad), std::nullopt) << bad;
  }
  EXPECT_TRUE(memory.Has(good, size));
  EXPECT_FALSE(memory.Has(good + 1, size));

  const char* text = pages + size - 3;
  EXPECT_THROW(memory.RequireText(reinterpret_cast<std::uintptr_t>(&text)), std::runtime_error);
  pages[size - 1] = '\0';
  EXPECT_EQ(memory.RequireText(reinterpret_cast<std::uintptr_t>(&text)), "xx");
  munmap(pages, 2 * size);
}

}  // namespace
}  // namespace jvm_exporter
