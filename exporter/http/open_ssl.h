#pragma once

#include <openssl/err.h>
#include <openssl/pkcs12.h>
#include <openssl/provider.h>
#include <openssl/ssl.h>
#include <openssl/x509v3.h>

#include <algorithm>
#include <memory>
#include <string>
#include <string_view>

static_assert(OPENSSL_VERSION_MAJOR == 3, "the headers must be those of libssl.so.3");

namespace jvm_exporter {

/// The part of OpenSSL 3 that makes an SSL_CTX, reads key stores and hashes passwords. The library is loaded only when
/// one of those is configured, so the agent does not need it otherwise. Each member has its function's name, and so
/// OpenSSL's macros work after the dot too.
class OpenSsl {
  [[nodiscard]] void* Find(const char* name) const;

  const char* purpose_;
  void* library_;

 public:
  /// Throws if the library is missing, and says that `purpose` needs it. It is never unloaded.
  explicit OpenSsl(const char* purpose = "TLS");

  /// Throws if OpenSSL has no digest of that name.
  [[nodiscard]] std::string Digest(const char* name, std::string_view bytes) const;
  /// Why this thread's last call failed. That is then forgotten.
  [[nodiscard]] std::string TakeReason() const;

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
  // For client.cc.
  JVM_EXPORTER_LOADED(TLS_client_method);
  JVM_EXPORTER_LOADED(SSL_CTX_set_default_verify_paths);
  JVM_EXPORTER_LOADED(SSL_new);
  JVM_EXPORTER_LOADED(SSL_free);
  JVM_EXPORTER_LOADED(SSL_ctrl);
  JVM_EXPORTER_LOADED(SSL_set_fd);
  JVM_EXPORTER_LOADED(SSL_set1_host);
  JVM_EXPORTER_LOADED(SSL_connect);
  JVM_EXPORTER_LOADED(SSL_read);
  JVM_EXPORTER_LOADED(SSL_write);
  JVM_EXPORTER_LOADED(SSL_get_error);
  // Passwords.
  JVM_EXPORTER_LOADED(EVP_get_digestbyname);
  JVM_EXPORTER_LOADED(EVP_Q_digest);
  JVM_EXPORTER_LOADED(PKCS5_PBKDF2_HMAC);
  // For java_tls.cc.
  JVM_EXPORTER_LOADED(d2i_AutoPrivateKey);
  JVM_EXPORTER_LOADED(d2i_X509);
  JVM_EXPORTER_LOADED(EVP_PKEY_free);
  JVM_EXPORTER_LOADED(EVP_PKEY_is_a);
  JVM_EXPORTER_LOADED(OPENSSL_cipher_name);
  JVM_EXPORTER_LOADED(SSL_CTX_add_client_CA);
  JVM_EXPORTER_LOADED(SSL_CTX_get_cert_store);
  JVM_EXPORTER_LOADED(SSL_CTX_set_ciphersuites);
  JVM_EXPORTER_LOADED(SSL_CTX_use_certificate);
  JVM_EXPORTER_LOADED(SSL_CTX_use_PrivateKey);
  JVM_EXPORTER_LOADED(X509_free);
  JVM_EXPORTER_LOADED(X509_STORE_add_cert);
  // For the formats of key stores.
  JVM_EXPORTER_LOADED(ASN1_OBJECT_free);
  JVM_EXPORTER_LOADED(CRYPTO_free);
  JVM_EXPORTER_LOADED(d2i_PKCS12);
  JVM_EXPORTER_LOADED(d2i_X509_SIG);
  JVM_EXPORTER_LOADED(i2d_PKCS8_PRIV_KEY_INFO);
  JVM_EXPORTER_LOADED(i2d_X509);
  JVM_EXPORTER_LOADED(i2d_X509_SIG);
  JVM_EXPORTER_LOADED(OBJ_obj2nid);
  JVM_EXPORTER_LOADED(OBJ_txt2obj);
  JVM_EXPORTER_LOADED(OPENSSL_sk_free);
  JVM_EXPORTER_LOADED(OPENSSL_sk_shift);
  JVM_EXPORTER_LOADED(OSSL_LIB_CTX_free);
  JVM_EXPORTER_LOADED(OSSL_LIB_CTX_new);
  JVM_EXPORTER_LOADED(OSSL_PROVIDER_load);
  JVM_EXPORTER_LOADED(OSSL_PROVIDER_unload);
  JVM_EXPORTER_LOADED(PKCS12_free);
  JVM_EXPORTER_LOADED(PKCS12_get_friendlyname);
  JVM_EXPORTER_LOADED(PKCS12_item_decrypt_d2i_ex);
  JVM_EXPORTER_LOADED(PKCS12_mac_present);
  JVM_EXPORTER_LOADED(PKCS12_SAFEBAG_free);
  JVM_EXPORTER_LOADED(PKCS12_SAFEBAG_get0_attr);
  JVM_EXPORTER_LOADED(PKCS12_SAFEBAG_get0_attrs);
  JVM_EXPORTER_LOADED(PKCS12_SAFEBAG_get0_pkcs8);
  JVM_EXPORTER_LOADED(PKCS12_SAFEBAG_get1_cert);
  JVM_EXPORTER_LOADED(PKCS12_SAFEBAGS_it);
  JVM_EXPORTER_LOADED(PKCS12_unpack_authsafes);
  JVM_EXPORTER_LOADED(PKCS12_unpack_p7data);
  JVM_EXPORTER_LOADED(PKCS12_verify_mac);
  JVM_EXPORTER_LOADED(PKCS7_free);
  JVM_EXPORTER_LOADED(PKCS8_decrypt_ex);
  JVM_EXPORTER_LOADED(PKCS8_PRIV_KEY_INFO_free);
  JVM_EXPORTER_LOADED(X509_check_issued);
  JVM_EXPORTER_LOADED(X509_SIG_free);
  JVM_EXPORTER_LOADED(X509_SIG_get0);
  JVM_EXPORTER_LOADED(X509at_get_attr_by_OBJ);
#undef JVM_EXPORTER_LOADED
};

template <typename T>
using Owned = std::unique_ptr<T, void (*)(T*)>;

inline const unsigned char* BytesOf(std::string_view text) {
  return reinterpret_cast<const unsigned char*>(text.data());
}

inline std::string TextOf(const ASN1_STRING& octets) { return {octets.data, octets.data + octets.length}; }

/// Null if `der` is not a T.
template <typename T>
Owned<T> Decoded(T* (*d2i)(T**, const unsigned char**, long), void (*free)(T*), std::string_view der) {
  const unsigned char* bytes = BytesOf(der);
  return {d2i(nullptr, &bytes, static_cast<long>(der.size())), free};
}

/// Empty if it cannot be done.
template <typename T>
std::string Encoded(int (*i2d)(const T*, unsigned char**), const T* object) {
  std::string der(std::max(i2d(object, nullptr), 0), '\0');
  auto* bytes = reinterpret_cast<unsigned char*>(der.data());
  return !der.empty() && i2d(object, &bytes) > 0 ? der : "";
}

}  // namespace jvm_exporter
