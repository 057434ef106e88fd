// What host mode reads of another process to find its agent.

#include <cstddef>
#include <cstdint>
#include <cstdlib>

#include "hooks/host/beacon.h"
#include "hooks/process/addresses.h"

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  using namespace jvm_exporter;
  const std::string_view text(reinterpret_cast<const char*>(data), size);
  std::vector<std::string> hosts = ParseAddresses(text, text);
  if (const std::optional<Beacon> beacon = FindBeacon(text)) hosts.push_back(beacon->host);
  for (const std::string& host : hosts) {
    if (host.empty() || host.find_first_not_of("0123456789abcdef.:") != std::string::npos) std::abort();
  }
  return 0;
}
