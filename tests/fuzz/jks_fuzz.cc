#include <cstddef>
#include <cstdint>
#include <cstdlib>
#include <stdexcept>

#include "exporter/http/key_store.h"
#include "exporter/http/open_ssl.h"

// The store's own digest would keep every mutation from the parser, so this starts behind it.
extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  using namespace jvm_exporter;
  static const OpenSsl ssl;
  try {
    for (const KeyStore::Key& key : ParseJks({reinterpret_cast<const char*>(data), size}).keys) {
      if (key.chain.empty() || kJks.unseal(ssl, key.sealed, "changeit").size() > size) std::abort();
    }
  } catch (const std::runtime_error&) {
    ssl.ERR_clear_error();
  }
  return 0;
}
