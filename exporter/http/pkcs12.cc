// A PKCS12 file's entries as Java sees them. OpenSSL's PKCS12_parse would give only the first key, whatever its alias.

#include <algorithm>
#include <stdexcept>

#include "exporter/http/key_store.h"
#include "exporter/http/open_ssl.h"

namespace jvm_exporter {
namespace {

/// The attribute by which Java tells a trusted certificate from a link of some key's chain.
constexpr const char* kTrustedUsage = "2.16.840.1.113894.746875.1.1";

/// Decrypts with RC2 too, which keytool used until 2021. An application that uses OpenSSL does not get that.
class Ciphers {
 public:
  explicit Ciphers(const OpenSsl& ssl)
      : context_(ssl.OSSL_LIB_CTX_new(), ssl.OSSL_LIB_CTX_free),
        usual_(Load(ssl, "default")),
        old_(Load(ssl, "legacy")) {
    ssl.ERR_clear_error();
  }

  [[nodiscard]] OSSL_LIB_CTX* get() const { return context_.get(); }

 private:
  using Provider = std::unique_ptr<OSSL_PROVIDER, int (*)(OSSL_PROVIDER*)>;

  Provider Load(const OpenSsl& ssl, const char* name) const {
    if (!context_) throw std::bad_alloc();
    return {ssl.OSSL_PROVIDER_load(get(), name), ssl.OSSL_PROVIDER_unload};
  }

  Owned<OSSL_LIB_CTX> context_;
  Provider usual_, old_;
};

/// The items of a STACK_OF(T), which is freed.
template <typename T>
std::vector<Owned<T>> Items(const OpenSsl& ssl, void* stack, void (*free)(T*)) {
  if (stack == nullptr) throw std::runtime_error("a part of it cannot be read (" + ssl.TakeReason() + ")");
  const Owned<OPENSSL_STACK> owner(static_cast<OPENSSL_STACK*>(stack), ssl.OPENSSL_sk_free);
  std::vector<Owned<T>> items;
  while (void* item = ssl.OPENSSL_sk_shift(owner.get())) items.emplace_back(static_cast<T*>(item), free);
  return items;
}

std::vector<Owned<PKCS12_SAFEBAG>> BagsOf(const OpenSsl& ssl, PKCS7& safe, const std::string& password) {
  if (safe.d.ptr == nullptr) return {};
  if (ssl.OBJ_obj2nid(safe.type) != NID_pkcs7_encrypted) {
    return Items(ssl, ssl.PKCS12_unpack_p7data(&safe), ssl.PKCS12_SAFEBAG_free);
  }
  const PKCS7_ENC_CONTENT& content = *safe.d.encrypted->enc_data;
  if (content.enc_data == nullptr) return {};
  return Items(ssl,
               ssl.PKCS12_item_decrypt_d2i_ex(content.algorithm, ssl.PKCS12_SAFEBAGS_it(), password.c_str(), -1,
                                              content.enc_data, 1, Ciphers(ssl).get(), nullptr),
               ssl.PKCS12_SAFEBAG_free);
}

/// A key or a certificate.
struct Bag {
  std::string alias, key_id, der;
  /// Null for a key.
  std::shared_ptr<X509> certificate;
  bool is_trusted = false;
};

/// Its `der` is empty if it holds something else.
Bag Open(const OpenSsl& ssl, PKCS12_SAFEBAG* raw) {
  Bag bag;
  if (char* name = ssl.PKCS12_get_friendlyname(raw)) {
    bag.alias = name;
    ssl.OPENSSL_free(name);
  }
  const ASN1_TYPE* id = ssl.PKCS12_SAFEBAG_get0_attr(raw, NID_localKeyID);
  if (id != nullptr && id->type == V_ASN1_OCTET_STRING) bag.key_id = TextOf(*id->value.octet_string);
  if (const X509_SIG* key = ssl.PKCS12_SAFEBAG_get0_pkcs8(raw)) bag.der = Encoded(ssl.i2d_X509_SIG, key);
  if (X509* certificate = ssl.PKCS12_SAFEBAG_get1_cert(raw)) {
    bag.certificate.reset(certificate, ssl.X509_free);
    bag.der = Encoded(ssl.i2d_X509, certificate);
    const Owned<ASN1_OBJECT> usage(ssl.OBJ_txt2obj(kTrustedUsage, 1), ssl.ASN1_OBJECT_free);
    bag.is_trusted = usage && ssl.X509at_get_attr_by_OBJ(ssl.PKCS12_SAFEBAG_get0_attrs(raw), usage.get(), -1) >= 0;
  }
  return bag;
}

std::vector<std::string> ChainOf(const OpenSsl& ssl, const Bag& key, const std::vector<Bag>& certificates) {
  auto link = key.key_id.empty() ? std::ranges::find(certificates, key.alias, &Bag::alias)
                                 : std::ranges::find(certificates, key.key_id, &Bag::key_id);
  std::vector<std::string> chain;
  while (link != certificates.end() && std::ranges::count(chain, link->der) == 0) {
    chain.push_back(link->der);
    link = std::ranges::find_if(certificates, [&, subject = link->certificate.get()](const Bag& issuer) {
      return ssl.X509_check_issued(issuer.certificate.get(), subject) == X509_V_OK;
    });
  }
  return chain;
}

KeyStore Read(const OpenSsl& ssl, std::string_view bytes, const std::string& password) {
  const auto file = Decoded(ssl.d2i_PKCS12, ssl.PKCS12_free, bytes);
  if (!file) throw std::runtime_error("this is neither a JKS nor a PKCS12 store");
  if (ssl.PKCS12_mac_present(file.get()) == 1 && ssl.PKCS12_verify_mac(file.get(), password.c_str(), -1) != 1) {
    throw std::runtime_error(kWrongStorePassword);
  }
  std::vector<Bag> keys, certificates;
  for (const Owned<PKCS7>& safe : Items(ssl, ssl.PKCS12_unpack_authsafes(file.get()), ssl.PKCS7_free)) {
    for (const Owned<PKCS12_SAFEBAG>& raw : BagsOf(ssl, *safe, password)) {
      Bag bag = Open(ssl, raw.get());
      if (!bag.der.empty()) (bag.certificate ? certificates : keys).push_back(std::move(bag));
    }
  }
  KeyStore store;
  for (const Bag& key : keys) {
    std::vector<std::string> chain = ChainOf(ssl, key, certificates);
    if (!chain.empty()) store.keys.push_back({key.alias, key.der, std::move(chain)});
  }
  for (const Bag& certificate : certificates) {
    if (certificate.is_trusted) store.trusted.push_back(certificate.der);
  }
  return store;
}

std::string Unseal(const OpenSsl& ssl, std::string_view sealed, const std::string& password) {
  const auto info = Decoded(ssl.d2i_X509_SIG, ssl.X509_SIG_free, sealed);
  const Owned<PKCS8_PRIV_KEY_INFO> key(
      info ? ssl.PKCS8_decrypt_ex(info.get(), password.c_str(), -1, Ciphers(ssl).get(), nullptr) : nullptr,
      ssl.PKCS8_PRIV_KEY_INFO_free);
  if (!key) throw std::runtime_error(kWrongKeyPassword);
  return Encoded(ssl.i2d_PKCS8_PRIV_KEY_INFO, key.get());
}

}  // namespace

const KeyStoreFormat kPkcs12 = {Read, Unseal};

}  // namespace jvm_exporter
