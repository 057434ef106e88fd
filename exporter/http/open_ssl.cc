#include "exporter/http/open_ssl.h"

#include <civetweb.h>
#include <dlfcn.h>

#include <array>
#include <stdexcept>
#include <string>

namespace jvm_exporter {
namespace {

void* Required(const char* purpose, void* loaded) {
  if (loaded != nullptr) return loaded;
  const char* cause = dlerror();
  throw std::runtime_error(std::string(purpose) + " needs OpenSSL 3: " + (cause != nullptr ? cause : SSL_LIB));
}

}  // namespace

OpenSsl::OpenSsl(const char* purpose)
    : purpose_(purpose), library_(Required(purpose, dlopen(SSL_LIB, RTLD_NOW | RTLD_LOCAL))) {
  // OpenSSL would otherwise free its tables in exit(), under the workers' feet.
  if (OPENSSL_init_ssl(OPENSSL_INIT_NO_ATEXIT, nullptr) != 1 ||
      (mg_init_library(MG_FEATURES_TLS) & MG_FEATURES_TLS) == 0) {
    throw std::runtime_error(std::string(purpose) + " needs OpenSSL 3: " SSL_LIB " could not be initialised");
  }
}

void* OpenSsl::Find(const char* name) const { return Required(purpose_, dlsym(library_, name)); }

std::string OpenSsl::Digest(const char* name, std::string_view bytes) const {
  std::array<unsigned char, EVP_MAX_MD_SIZE> digest{};
  std::size_t size = 0;
  if (EVP_Q_digest(nullptr, name, nullptr, bytes.data(), bytes.size(), digest.data(), &size) != 1) {
    throw std::runtime_error(std::string("OpenSSL cannot compute ") + name + " (" + TakeReason() + ")");
  }
  return {digest.data(), digest.data() + size};
}

std::string OpenSsl::TakeReason() const {
  const char* reason = ERR_reason_error_string(ERR_peek_error());
  ERR_clear_error();
  return reason != nullptr ? reason : "no reason";
}

}  // namespace jvm_exporter
