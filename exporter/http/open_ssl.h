#pragma once

#include <openssl/err.h>
#include <openssl/ssl.h>

static_assert(OPENSSL_VERSION_MAJOR == 3, "the headers must be those of libssl.so.3");

namespace jvm_exporter {

/// The part of OpenSSL 3 that makes an SSL_CTX. The library is loaded only when TLS is configured, so the agent does
/// not need it otherwise. Each member has its function's name, and so OpenSSL's macros work after the dot too.
class OpenSsl {
  [[nodiscard]] void* Find(const char* name) const;

  void* library_;

 public:
  /// Throws if the library is missing. It is never unloaded.
  OpenSsl();

// NOLINTNEXTLINE(bugprone-macro-parentheses): the argument is a name to declare.
#define JVM_EXPORTER_LOADED(name) decltype(&::name) name = reinterpret_cast<decltype(&::name)>(Find(#name))
  JVM_EXPORTER_LOADED(OPENSSL_init_ssl);
  JVM_EXPORTER_LOADED(TLS_server_method);
  JVM_EXPORTER_LOADED(SSL_CTX_new);
  JVM_EXPORTER_LOADED(SSL_CTX_free);
  JVM_EXPORTER_LOADED(SSL_CTX_ctrl);
  JVM_EXPORTER_LOADED(SSL_CTX_set_options);
  JVM_EXPORTER_LOADED(SSL_CTX_set_num_tickets);
  JVM_EXPORTER_LOADED(SSL_CTX_set_cipher_list);
  JVM_EXPORTER_LOADED(SSL_CTX_set_default_passwd_cb);
  JVM_EXPORTER_LOADED(SSL_CTX_use_certificate_chain_file);
  JVM_EXPORTER_LOADED(SSL_CTX_use_PrivateKey_file);
  JVM_EXPORTER_LOADED(SSL_CTX_check_private_key);
  JVM_EXPORTER_LOADED(SSL_CTX_load_verify_file);
  JVM_EXPORTER_LOADED(SSL_load_client_CA_file);
  JVM_EXPORTER_LOADED(SSL_CTX_set_client_CA_list);
  JVM_EXPORTER_LOADED(SSL_CTX_set_verify);
  JVM_EXPORTER_LOADED(SSL_CTX_get0_param);
  JVM_EXPORTER_LOADED(X509_VERIFY_PARAM_set_flags);
  JVM_EXPORTER_LOADED(ERR_peek_error);
  JVM_EXPORTER_LOADED(ERR_reason_error_string);
  JVM_EXPORTER_LOADED(ERR_clear_error);
#undef JVM_EXPORTER_LOADED
};

}  // namespace jvm_exporter
