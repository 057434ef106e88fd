#include <cstdint>
#include <cstdlib>
#include <cstring>

#include "exporter/config/config_file.h"
#include "exporter/config/config_text.h"

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  using namespace jvm_exporter;
  try {
    const Config config = ParseConfig({reinterpret_cast<const char*>(data), size}, "/fuzz.yaml");
    if (ConfigText(config).empty()) std::abort();
  } catch (const ConfigError& error) {
    if (std::strchr(error.what(), '\n') != nullptr) std::abort();
  }
  return 0;
}
