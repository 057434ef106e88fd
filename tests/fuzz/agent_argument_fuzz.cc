#include <cstdint>
#include <cstdlib>

#include "exporter/config/agent_argument.h"
#include "exporter/config/setting.h"

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  using namespace jvm_exporter;
  AgentArgument argument;
  try {
    argument = ParseAgentArgument({reinterpret_cast<const char*>(data), size});
  } catch (const ConfigError&) {
    return 0;
  }
  if (argument.listen && ParseAgentArgument(argument.listen->ToString()).listen != argument.listen) std::abort();
  return 0;
}
