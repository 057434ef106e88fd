#pragma once

#include <chrono>
#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "exporter/config/http_server.h"
#include "exporter/config/listen_address.h"
#include "exporter/config/password.h"

namespace jvm_exporter {

/// The values of `client_auth_type` in Prometheus's exporter-toolkit.
enum class ClientAuth : std::uint8_t {
  kNoClientCert,
  kRequestClientCert,
  kRequireAnyClientCert,
  kVerifyClientCertIfGiven,
  kRequireAndVerifyClientCert,
};

constexpr bool RequiresCertificate(ClientAuth type) {
  return type == ClientAuth::kRequireAnyClientCert || type == ClientAuth::kRequireAndVerifyClientCert;
}

constexpr bool VerifiesCertificates(ClientAuth type) {
  return type == ClientAuth::kVerifyClientCertIfGiven || type == ClientAuth::kRequireAndVerifyClientCert;
}

enum class TlsVersion : std::uint8_t { kTls12, kTls13 };

/// A JKS or PKCS12 file.
struct KeyStoreFile {
  /// Empty if nothing has named one.
  std::string path;
  std::optional<std::string> password;

  bool operator==(const KeyStoreFile&) const = default;
};

/// Its paths are absolute.
struct TlsConfig {
  std::string cert_file;
  std::string key_file;
  /// Empty if there is none.
  std::string client_ca_file;
  ClientAuth client_auth_type = ClientAuth::kNoClientCert;
  TlsVersion min_version = TlsVersion::kTls12;
  TlsVersion max_version = TlsVersion::kTls13;
  /// In place of `cert_file` and `key_file`, and of `client_ca_file`.
  std::optional<KeyStoreFile> key_store{}, trust_store{};
  std::string alias{};
  /// By their standard names; empty for our own choice.
  std::vector<std::string> cipher_suites{};

  bool operator==(const TlsConfig&) const = default;
};

/// By user name.
using Users = std::map<std::string, Password>;

/// The part of the configuration that says how metrics are served.
struct WebConfig {
  ListenAddress listen{"127.0.0.1", 9404};
  /// /-/ready answers 503 while the JVM has been stalled for longer than this.
  std::chrono::milliseconds ready_stall_limit = std::chrono::seconds(5);
  bool legacy_names = false;
  /// Serves the metrics as well as /metrics does; empty for none.
  std::string metrics_path;
  std::optional<TlsConfig> tls;
  Users basic_auth_users;
  HttpServer http_server;
  /// For every series. No value is empty.
  std::map<std::string, std::string> labels{};
  bool native_histograms = false;

  bool operator==(const WebConfig&) const = default;
};

}  // namespace jvm_exporter
