#include <cstdint>
#include <cstdlib>
#include <cstring>

#include "exporter/agent/all_sources.h"
#include "exporter/config/config_warnings.h"
#include "exporter/config/schema.h"

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  using namespace jvm_exporter;
  static const Schema schema(AllSources());
  try {
    const Config config = schema.Parse({reinterpret_cast<const char*>(data), size}, "/fuzz.yaml");
    if (schema.Text(config).empty()) std::abort();
    UntestableThresholds(config);
  } catch (const ConfigError& error) {
    if (std::strchr(error.what(), '\n') != nullptr) std::abort();
  }
  return 0;
}
