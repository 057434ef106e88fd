#pragma once

#include <string>

#include "tests/support/temp_dir.h"

namespace jvm_exporter::test {

/// The password "secret" as the system's crypt(3) hashes it, and the header that gives it for the user "prom".
inline constexpr const char* kSecretHash = "$2y$04$abcdefghijklmnopqrstuu2r9OfJnfCsdneAXAGHnS4UpFFP8WIrW";
inline constexpr const char* kPromLogin = "Basic cHJvbTpzZWNyZXQ=";

/// Fresh certificates for 127.0.0.1, each in NAME.crt with its key in NAME.key. The authority "ca" is there from the
/// start.
class Certificates {
 public:
  Certificates() { Issue("ca", ""); }

  /// With no issuer it is self-signed. Any of them can issue others.
  void Issue(const std::string& name, const std::string& issuer = "ca") const;

  [[nodiscard]] std::string operator/(const std::string& file) const { return files_ / file; }

  /// The line of configuration that serves the certificate `server`. Each of `more` keys has a comma in front.
  [[nodiscard]] std::string ServerConfig(const std::string& more = "") const {
    return "tls_server_config: {cert_file: " + files_ / "server.crt" + ", key_file: " + files_ / "server.key" + more +
           "}\n";
  }
  /// For that: the keys that make clients show a certificate from `ca`.
  [[nodiscard]] std::string CheckingClients() const {
    return ", client_ca_file: " + files_ / "ca.crt" + ", client_auth_type: RequireAndVerifyClientCert";
  }

 private:
  TempDir files_;
};

}  // namespace jvm_exporter::test
