#pragma once

#include <cstdint>

namespace jvm_exporter {

/// The part of OpenSSL 3 that makes an SSL_CTX. The library is loaded only when TLS is configured, so the agent needs
/// neither it nor its headers otherwise.
struct OpenSsl {
  /// Throws if the library is missing. It is never unloaded.
  OpenSsl();

  /// Converts to whatever function pointer it is assigned to.
  struct Symbol {
    void* address;
    template <typename Function>
    operator Function*() const {
      return reinterpret_cast<Function*>(address);
    }
  };
  [[nodiscard]] Symbol Find(const char* name) const;

  static constexpr int kPemFile = 1;
  static constexpr int kVerifyPeer = 1;
  static constexpr int kSetSessionCacheMode = 44;
  static constexpr int kSetMinProtocolVersion = 123;
  static constexpr long kTls12 = 0x303;
  static constexpr long kTls13 = 0x304;
  static constexpr std::uint64_t kInitNoAtExit = 0x80000;
  static constexpr std::uint64_t kOptionNoTicket = 1U << 14;
  static constexpr std::uint64_t kOptionNoRenegotiation = 1U << 30;
  static constexpr unsigned long kVerifyPartialChain = 0x80000;

  void* library;
  int (*init)(std::uint64_t, const void*) = Find("OPENSSL_init_ssl");
  const void* (*server_method)() = Find("TLS_server_method");
  void* (*new_context)(const void*) = Find("SSL_CTX_new");
  void (*free_context)(void*) = Find("SSL_CTX_free");
  long (*control)(void*, int, long, void*) = Find("SSL_CTX_ctrl");
  std::uint64_t (*set_options)(void*, std::uint64_t) = Find("SSL_CTX_set_options");
  int (*set_num_tickets)(void*, unsigned long) = Find("SSL_CTX_set_num_tickets");
  int (*set_cipher_list)(void*, const char*) = Find("SSL_CTX_set_cipher_list");
  void (*set_password_callback)(void*, int (*)(char*, int, int, void*)) = Find("SSL_CTX_set_default_passwd_cb");
  int (*use_certificate_chain_file)(void*, const char*) = Find("SSL_CTX_use_certificate_chain_file");
  int (*use_key_file)(void*, const char*, int) = Find("SSL_CTX_use_PrivateKey_file");
  int (*check_key)(const void*) = Find("SSL_CTX_check_private_key");
  int (*load_verify_file)(void*, const char*) = Find("SSL_CTX_load_verify_file");
  void* (*load_client_ca_names)(const char*) = Find("SSL_load_client_CA_file");
  void (*set_client_ca_names)(void*, void*) = Find("SSL_CTX_set_client_CA_list");
  void (*set_verify)(void*, int, int (*)(int, void*)) = Find("SSL_CTX_set_verify");
  void* (*verify_parameters)(void*) = Find("SSL_CTX_get0_param");
  int (*set_verify_flags)(void*, unsigned long) = Find("X509_VERIFY_PARAM_set_flags");
  unsigned long (*first_error)() = Find("ERR_peek_error");
  const char* (*error_reason)(unsigned long) = Find("ERR_reason_error_string");
  void (*clear_errors)() = Find("ERR_clear_error");
};

}  // namespace jvm_exporter
