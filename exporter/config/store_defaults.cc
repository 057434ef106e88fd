#include "exporter/config/store_defaults.h"

#include <filesystem>

#include "exporter/config/secrets.h"

namespace jvm_exporter {
namespace {

void Fill(std::optional<KeyStoreFile>& store, const KeyStoreFile& defaults) {
  if (!store) return;
  if (store->path.empty() && !defaults.path.empty()) store->path = std::filesystem::absolute(defaults.path);
  if (!store->password && defaults.password) store->password = ResolveVariable(*defaults.password);
}

}  // namespace

StoreDefaults StoreDefaults::From(const std::function<std::optional<std::string>(const std::string&)>& property) {
  const auto store = [&](const std::string& name) {
    return KeyStoreFile{property(name).value_or(""), property(name + "Password")};
  };
  return {store("javax.net.ssl.keyStore"), store("javax.net.ssl.trustStore")};
}

WebConfig StoreDefaults::Complete(WebConfig web) const {
  if (!web.tls) return web;
  Fill(web.tls->key_store, key_store);
  Fill(web.tls->trust_store, trust_store);
  return web;
}

}  // namespace jvm_exporter
