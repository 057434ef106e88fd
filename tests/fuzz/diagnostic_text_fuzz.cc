#include <cstddef>
#include <cstdint>
#include <stdexcept>
#include <string_view>

#include "hooks/hotspot/diagnostic_text.h"

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  using jvm_exporter::Snapshot;
  constexpr void (*kParsers[])(std::string_view, Snapshot&) = {
      jvm_exporter::AddCodeCache, jvm_exporter::AddNativeMemory,
      [](std::string_view text, Snapshot& out) { jvm_exporter::AddClassLoaders(text, 2, out); },
      [](std::string_view text, Snapshot& out) { jvm_exporter::AddClassHistogram(text, 2, out); }};
  for (const auto parse : kParsers) {
    try {
      Snapshot out;
      parse({reinterpret_cast<const char*>(data), size}, out);
    } catch (const std::runtime_error&) {
      continue;
    }
  }
  return 0;
}
