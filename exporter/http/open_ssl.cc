#include "exporter/http/open_ssl.h"

#include <civetweb.h>
#include <dlfcn.h>

#include <stdexcept>
#include <string>

namespace jvm_exporter {
namespace {

void* Required(void* loaded) {
  if (loaded != nullptr) return loaded;
  const char* cause = dlerror();
  throw std::runtime_error(std::string("TLS needs OpenSSL 3: ") + (cause != nullptr ? cause : SSL_LIB));
}

}  // namespace

OpenSsl::OpenSsl() : library(Required(dlopen(SSL_LIB, RTLD_NOW | RTLD_LOCAL))) {
  // OpenSSL would otherwise free its tables in exit(), under the workers' feet.
  if (init(kInitNoAtExit, nullptr) != 1 || (mg_init_library(MG_FEATURES_TLS) & MG_FEATURES_TLS) == 0) {
    throw std::runtime_error("TLS needs OpenSSL 3: " SSL_LIB " could not be initialised");
  }
}

OpenSsl::Symbol OpenSsl::Find(const char* name) const { return {Required(dlsym(library, name))}; }

}  // namespace jvm_exporter
