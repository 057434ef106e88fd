#pragma once

#include <cstdint>
#include <string>
#include <string_view>

namespace jvm_exporter {

struct Url {
  bool has_tls = false;
  /// "user:password", still percent-encoded; empty for none.
  std::string credentials;
  /// IPv6 without brackets.
  std::string host;
  std::uint16_t port = 0;
  /// Empty or from its first slash on, without a last one.
  std::string path;

  /// "host:port", without the port if that is the scheme's own.
  [[nodiscard]] std::string Authority() const;
  /// Without the credentials.
  [[nodiscard]] std::string ToString() const;

  bool operator==(const Url&) const = default;
};

/// Throws std::invalid_argument with the remedy, and nothing of the text, in which a password may be anywhere.
Url ParseUrl(std::string_view text);

}  // namespace jvm_exporter
