#include "hooks/host/beacon.h"

#include <linux/memfd.h>
#include <sys/mman.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <utility>

#include "hooks/process/fields.h"
#include "hooks/source/descriptor.h"

namespace jvm_exporter {

void Lighthouse::SetAddress(std::string host, std::uint16_t port) {
  const std::scoped_lock lock(mutex_);
  beacon_.host = std::move(host);
  beacon_.port = port;
  Show();
}

void Lighthouse::SetTls(bool has_tls) {
  const std::scoped_lock lock(mutex_);
  if (std::exchange(beacon_.has_tls, has_tls) != has_tls && beacon_.port != 0) Show();
}

void Lighthouse::Show() {
  const std::string name = "jvm_exporter " + std::to_string(getpid()) + (beacon_.has_tls ? " https " : " http ") +
                           beacon_.host + " " + std::to_string(beacon_.port);
  // glibc has a function for this only from 2.27 on.
  const Descriptor memory(static_cast<int>(syscall(SYS_memfd_create, name.c_str(), MFD_CLOEXEC)));
  void* shown = memory ? mmap(nullptr, 1, PROT_NONE, MAP_PRIVATE, memory.get(), 0) : MAP_FAILED;
  if (void* previous = std::exchange(mapping_, shown != MAP_FAILED ? shown : nullptr)) munmap(previous, 1);
}

std::optional<Beacon> FindBeacon(std::string_view maps) {
  const std::size_t at = maps.find("/memfd:jvm_exporter ");
  if (at == maps.npos) return std::nullopt;
  const std::vector<std::string_view> words = Split(maps.substr(at, maps.find('\n', at) - at));
  const std::int64_t port = words.size() > 4 ? LeadingCount(words[4]).value_or(0) : 0;
  if (port == 0 || port > UINT16_MAX || words[3].find_first_not_of("0123456789abcdef.:") != maps.npos)
    return std::nullopt;
  return Beacon{static_cast<pid_t>(LeadingCount(words[1]).value_or(0)), words[2] == "https", std::string(words[3]),
                static_cast<std::uint16_t>(port)};
}

}  // namespace jvm_exporter
