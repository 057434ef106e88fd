#include <cstddef>
#include <cstdint>
#include <cstdlib>
#include <string>

#include "exporter/http/negotiation.h"

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  using namespace jvm_exporter;
  const std::string_view header(reinterpret_cast<const char*>(data), size);
  // An item that names nothing that we write changes no choice.
  const std::string longer = "image/png;q=0.9," + std::string(header);
  if (&ChooseFormat(header) != &ChooseFormat(longer) || AcceptsGzip(header) != AcceptsGzip(longer)) std::abort();
  return 0;
}
