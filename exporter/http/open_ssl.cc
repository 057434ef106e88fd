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

OpenSsl::OpenSsl() : library_(Required(dlopen(SSL_LIB, RTLD_NOW | RTLD_LOCAL))) {
  // OpenSSL would otherwise free its tables in exit(), under the workers' feet.
  if (OPENSSL_init_ssl(OPENSSL_INIT_NO_ATEXIT, nullptr) != 1 ||
      (mg_init_library(MG_FEATURES_TLS) & MG_FEATURES_TLS) == 0) {
    throw std::runtime_error("TLS needs OpenSSL 3: " SSL_LIB " could not be initialised");
  }
}

void* OpenSsl::Find(const char* name) const { return Required(dlsym(library_, name)); }

}  // namespace jvm_exporter
