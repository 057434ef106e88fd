#include "hooks/host/beacon.h"

#include <linux/memfd.h>
#include <sys/mman.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <tuple>

#include "hooks/process/fields.h"
#include "hooks/process/procfs.h"
#include "hooks/source/descriptor.h"

namespace jvm_exporter {

void LightBeacon(const std::string& url) {
  const std::string name = "jvm_exporter " + std::to_string(getpid()) + " " + url;
  // glibc has a function for this only from 2.27 on.
  const Descriptor memory(static_cast<int>(syscall(SYS_memfd_create, name.c_str(), MFD_CLOEXEC)));
  if (memory) std::ignore = mmap(nullptr, 1, PROT_NONE, MAP_PRIVATE, memory.get(), 0);
}

std::optional<Beacon> FindBeacon(pid_t pid) {
  const std::string maps = RequireKernelFile(ProcessPath{.pid = pid} / "maps");
  const std::size_t at = maps.find("/memfd:jvm_exporter ");
  if (at == std::string::npos) return std::nullopt;
  const std::vector<std::string_view> words = Split(std::string_view(maps).substr(at, maps.find('\n', at) - at));
  if (words.size() < 3) return std::nullopt;
  return Beacon{static_cast<pid_t>(LeadingCount(words[1]).value_or(0)), std::string(words[2])};
}

}  // namespace jvm_exporter
