#pragma once

#include <chrono>
#include <cstdint>
#include <filesystem>
#include <map>
#include <optional>
#include <string>

#include "exporter/http/listen_address.h"

namespace jvm_exporter {

/// The values of `client_auth_type` in Prometheus's exporter-toolkit.
enum class ClientAuth : std::uint8_t {
  kNoClientCert,
  kRequestClientCert,
  kRequireAnyClientCert,
  kVerifyClientCertIfGiven,
  kRequireAndVerifyClientCert,
};

enum class TlsVersion : std::uint8_t { kTls12, kTls13 };

/// Its paths are absolute.
struct TlsConfig {
  std::filesystem::path cert_file;
  std::filesystem::path key_file;
  /// Empty if there is none.
  std::filesystem::path client_ca_file;
  ClientAuth client_auth_type = ClientAuth::kNoClientCert;
  TlsVersion min_version = TlsVersion::kTls12;

  bool operator==(const TlsConfig&) const = default;
};

/// The part of the configuration that says how metrics are served.
struct WebConfig {
  ListenAddress listen{"127.0.0.1", 9404};
  /// /-/ready answers 503 while the JVM has been stalled for longer than this.
  std::chrono::milliseconds ready_stall_limit = std::chrono::seconds(5);
  bool legacy_names = false;
  std::optional<TlsConfig> tls;
  /// bcrypt hashes by user name.
  std::map<std::string, std::string> basic_auth_users;

  bool operator==(const WebConfig&) const = default;
};

}  // namespace jvm_exporter
