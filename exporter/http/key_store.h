#pragma once

#include <string>
#include <string_view>
#include <vector>

// Java's key stores. Certificates and keys are DER. Each function throws std::runtime_error with what is wrong with a
// store, and nothing that is in it.

namespace jvm_exporter {

class OpenSsl;

struct KeyStore {
  struct Key {
    std::string alias;
    /// An EncryptedPrivateKeyInfo. It is left so, because a key that is not served may have another password.
    std::string sealed;
    /// Its own certificate first. Never empty.
    std::vector<std::string> chain;
  };

  std::vector<Key> keys;
  /// The certificates that are entries of their own.
  std::vector<std::string> trusted;
};

struct KeyStoreFormat {
  KeyStore (*read)(const OpenSsl& ssl, std::string_view bytes, const std::string& password);
  /// Gives a PrivateKeyInfo.
  std::string (*unseal)(const OpenSsl& ssl, std::string_view sealed, const std::string& password);
};

inline constexpr const char* kWrongStorePassword = "the password is wrong, or the file is damaged";
inline constexpr const char* kWrongKeyPassword = "the key's password is not the store's";

// jks.cc
extern const KeyStoreFormat kJks;
bool IsJks(std::string_view bytes);
/// Of a store without the digest at its end.
KeyStore ParseJks(std::string_view body);

// pkcs12.cc
extern const KeyStoreFormat kPkcs12;

}  // namespace jvm_exporter
