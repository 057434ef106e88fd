#include "exporter/http/java_tls.h"

#include <fcntl.h>
#include <sys/stat.h>

#include <algorithm>
#include <cerrno>
#include <stdexcept>
#include <system_error>

#include "exporter/config/wording.h"
#include "exporter/http/key_store.h"
#include "exporter/http/open_ssl.h"
#include "hooks/source/descriptor.h"

namespace jvm_exporter {
namespace {

std::string ReadStore(const std::string& path) {
  constexpr off_t kLargest = 16 << 20;
  const Descriptor input(open(path.c_str(), O_RDONLY | O_NONBLOCK | O_NOCTTY | O_CLOEXEC));
  struct stat status{};
  if (!input || fstat(input.get(), &status) != 0) throw std::system_error(errno, std::generic_category());
  if (!S_ISREG(status.st_mode) || status.st_size > kLargest)
    throw std::runtime_error("this is no file of a store's size");
  std::string bytes(status.st_size, '\0');
  if (read(input.get(), bytes.data(), bytes.size()) != status.st_size)
    throw std::runtime_error("it cannot be read whole");
  return bytes;
}

/// Calls `use` with the entries and their format, and says in any error which store it is about.
void WithStore(const OpenSsl& ssl, const std::string& key, const KeyStoreFile& file, const auto& use) {
  const std::string place = "httpServer.ssl." + key;
  const std::string remedy = ": add one, or start the JVM with -Djavax.net.ssl." + key;
  if (file.path.empty()) throw std::runtime_error(place + " has no filename" + remedy);
  if (!file.password) throw std::runtime_error(place + " has no password" + remedy + "Password");
  try {
    const std::string bytes = ReadStore(file.path);
    const KeyStoreFormat& format = IsJks(bytes) ? kJks : kPkcs12;
    use(format.read(ssl, bytes, *file.password), format);
    ssl.ERR_clear_error();
  } catch (const std::runtime_error& error) {
    ssl.ERR_clear_error();
    throw std::runtime_error(place + " " + file.path + ": " + error.what());
  }
}

void Require(const OpenSsl& ssl, bool succeeded, const std::string& what) {
  if (!succeeded) throw std::runtime_error(what + " cannot be used (" + ssl.TakeReason() + ")");
}

const KeyStore::Key& Choose(const std::vector<KeyStore::Key>& keys, const std::string& alias) {
  if (keys.empty()) throw std::runtime_error("it has no key with a certificate");
  if (keys.size() == 1) return keys[0];
  std::string aliases;
  for (const KeyStore::Key& key : keys) {
    if (LowerCase(key.alias) == LowerCase(alias)) return key;
    aliases.append(aliases.empty() ? "" : ", ").append(Quoted(key.alias));
  }
  throw std::runtime_error("set certificate.alias to one of its keys: " + aliases);
}

}  // namespace

void UseKeyStore(const OpenSsl& ssl, SSL_CTX* context, const KeyStoreFile& file, const std::string& alias) {
  WithStore(ssl, "keyStore", file, [&](const KeyStore& store, const KeyStoreFormat& format) {
    const KeyStore::Key& entry = Choose(store.keys, alias);
    for (const std::string& der : entry.chain) {
      const auto link = Decoded(ssl.d2i_X509, ssl.X509_free, der);
      const bool is_own = &der == entry.chain.data();
      Require(ssl,
              link && (is_own ? ssl.SSL_CTX_use_certificate(context, link.get())
                              : ssl.SSL_CTX_add1_chain_cert(context, link.get())) == 1,
              "a certificate");
    }
    const auto key = Decoded(ssl.d2i_AutoPrivateKey, ssl.EVP_PKEY_free,
                             format.unseal(ssl, entry.sealed, file.password.value_or("")));
    Require(ssl,
            key && ssl.SSL_CTX_use_PrivateKey(context, key.get()) == 1 && ssl.SSL_CTX_check_private_key(context) == 1,
            "the key");
    // JDK 8's keytool makes these unless it is told otherwise. Every handshake would fail.
    if (ssl.EVP_PKEY_is_a(key.get(), "DSA") == 1)
      throw std::runtime_error("the key is DSA: make one with -keyalg EC or RSA");
  });
}

void TrustKeyStore(const OpenSsl& ssl, SSL_CTX* context, const KeyStoreFile& file) {
  WithStore(ssl, "trustStore", file, [&](KeyStore store, const KeyStoreFormat& /*format*/) {
    for (const KeyStore::Key& key : store.keys) store.trusted.push_back(key.chain.front());
    if (store.trusted.empty()) throw std::runtime_error("it trusts nobody: add a certificate with keytool -importcert");
    for (const std::string& der : store.trusted) {
      const auto anchor = Decoded(ssl.d2i_X509, ssl.X509_free, der);
      Require(ssl,
              anchor && ssl.X509_STORE_add_cert(ssl.SSL_CTX_get_cert_store(context), anchor.get()) == 1 &&
                  ssl.SSL_CTX_add_client_CA(context, anchor.get()) == 1,
              "a certificate");
    }
  });
}

void UseCipherSuites(const OpenSsl& ssl, SSL_CTX* context, const TlsConfig& config) {
  // A JDK refuses these too, whatever it is told.
  std::string for_12 = "!aNULL:!eNULL:!RC4:!3DES", for_13;
  for (const std::string& suite : config.cipher_suites) {
    const std::string name = ssl.OPENSSL_cipher_name(suite.c_str());
    if (name == "(NONE)" || suite.ends_with("_SCSV")) continue;
    // Only in TLS 1.3 are OpenSSL's names the standard ones.
    std::string& list = name == suite ? for_13 : for_12;
    list.append(list.empty() ? "" : ":").append(name);
  }
  const bool has_12 =
      config.min_version == TlsVersion::kTls12 && ssl.SSL_CTX_set_cipher_list(context, for_12.c_str()) == 1;
  const bool has_13 = config.max_version == TlsVersion::kTls13 && !for_13.empty() &&
                      ssl.SSL_CTX_set_ciphersuites(context, for_13.c_str()) == 1;
  ssl.ERR_clear_error();
  if (!has_12 && !has_13) {
    throw std::runtime_error("httpServer.ssl.ciphers: OpenSSL has none of these for the protocols that are offered");
  }
  ssl.SSL_CTX_set_min_proto_version(context, has_12 ? TLS1_2_VERSION : TLS1_3_VERSION);
  ssl.SSL_CTX_set_max_proto_version(context, has_13 ? TLS1_3_VERSION : TLS1_2_VERSION);
  ssl.SSL_CTX_set_dh_auto(context, 1);
}

}  // namespace jvm_exporter
