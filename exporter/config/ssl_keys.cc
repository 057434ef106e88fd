#include <filesystem>

#include "exporter/config/http_server_sections.h"
#include "exporter/config/scalars.h"
#include "exporter/config/secrets.h"

namespace jvm_exporter {
namespace {

using Ssl = HttpServer::Ssl;
using Store = HttpServer::Store;

constexpr std::array<std::string_view, 2> kStoreTypeNames = {"JKS", "PKCS12"};
/// The first two are in the order of TlsVersion. The rest are never offered, as in a JDK that has had its updates.
constexpr std::array<std::string_view, 6> kProtocolNames = {"TLSv1.2", "TLSv1.3", "TLSv1.1",
                                                            "TLSv1",   "SSLv3",   "SSLv2Hello"};

Declared<Store> StoreKeys() {
  using T = Store;
  const auto keys = Keys<T>({
      Key<T>("filename", &T::filename, Optional(AnyText()), "A relative one starts from the working directory."),
      Key<T>("type", &T::type, Optional(Choice<HttpServer::StoreType>(kStoreTypeNames)),
             "Either is read, whichever is named."),
      Key<T>("password", &T::password, Optional(Secret()), "The store's and its key's, or `${VARIABLE}`."),
  });
  return ShownUnless(Discreet(keys), [](const T& store) { return store == T{}; });
}

Declared<HttpServer::Text> CertificateKeys() {
  using T = HttpServer::Text;
  return ShownUnless(
      Keys<T>({Key<T>("alias", std::identity(), Optional(AnyText()), "The key to serve, if the store has several.")}),
      std::logical_not());
}

/// jmx_exporter takes 1 and 0 here too.
Declared<bool> SwitchOrDigit() {
  Declared<bool> value = OnOrOff();
  value.read = [read = value.read](const Setting& at, bool& on) {
    on = at.Word() == "1";
    if (!on && at.Word() != "0") read(at, on);
  };
  return value;
}

std::vector<std::string> Names(const HttpServer::Text& with_commas) {
  std::vector<std::string> names;
  for (std::string_view rest = with_commas ? *with_commas : std::string_view(); !rest.empty();) {
    const std::string_view part = rest.substr(0, rest.find(','));
    if (!Trimmed(part).empty()) names.emplace_back(Trimmed(part));
    rest.remove_prefix(std::min(part.size() + 1, rest.size()));
  }
  return names;
}

void SetVersions(const std::vector<std::string>& protocols, TlsConfig& tls) {
  std::vector<TlsVersion> versions;
  for (const std::string& name : protocols) {
    const auto index = ParseChoice<std::size_t>(name, kProtocolNames);
    if (index < 2) versions.push_back(static_cast<TlsVersion>(index));
  }
  if (versions.empty()) throw std::invalid_argument("none of these is offered: add TLSv1.2 or TLSv1.3");
  tls.min_version = std::ranges::min(versions);
  tls.max_version = std::ranges::max(versions);
}

KeyStoreFile FileOf(const Setting& at, const char* key, const Store& store) {
  KeyStoreFile file;
  if (store.filename) file.path = std::filesystem::absolute(*store.filename);
  if (const HttpServer::Text& password = store.password) {
    file.password = at.At(key).At("password").Try([&] { return ResolveVariable(*password); });
  }
  return file;
}

}  // namespace

Declared<Ssl> SslKeys() {
  using T = Ssl;
  return Keys<T>({
      Key<T>("keyStore", &T::key_store, StoreKeys(),
             "By default from the JVM's `javax.net.ssl.keyStore` and `keyStorePassword`."),
      Key<T>("certificate", &T::alias, CertificateKeys(), "Which certificate is the server's."),
      Key<T>("mutualTLS", &T::mutual_tls, SwitchOrDigit(), "Require a certificate that `trustStore` vouches for."),
      Key<T>("trustStore", &T::trust_store, StoreKeys(),
             "Read only for `mutualTLS`. By default from `javax.net.ssl.trustStore` and `trustStorePassword`."),
      Key<T>("protocols", &T::protocols, Optional(AnyText()), "`TLSv1.2`, `TLSv1.3`, or both with a comma between."),
      Key<T>("ciphers", &T::ciphers, Optional(AnyText()), "Cipher suites by their Java names, with commas between."),
  });
}

TlsConfig TlsOf(const Setting& at, const Ssl& ssl) {
  TlsConfig tls{.key_store = FileOf(at, "keyStore", ssl.key_store),
                .alias = ssl.alias.value_or(""),
                .cipher_suites = Names(ssl.ciphers)};
  if (ssl.mutual_tls) {
    tls.client_auth_type = ClientAuth::kRequireAndVerifyClientCert;
    tls.trust_store = FileOf(at, "trustStore", ssl.trust_store);
  }
  if (const std::vector<std::string> protocols = Names(ssl.protocols); !protocols.empty()) {
    at.At("protocols").Try([&] { SetVersions(protocols, tls); });
  }
  return tls;
}

}  // namespace jvm_exporter
