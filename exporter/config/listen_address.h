#pragma once

#include <cstdint>
#include <string>

namespace jvm_exporter {

struct ListenAddress {
  /// A name or a numeric address, IPv6 without brackets. Empty means all interfaces, IPv4 and IPv6.
  std::string host;
  /// 0 lets the system choose.
  std::uint16_t port = 0;

  /// As a user would write it.
  [[nodiscard]] std::string ToString() const {
    if (host.empty()) return std::to_string(port);
    return (host.find(':') == std::string::npos ? host : "[" + host + "]") + ":" + std::to_string(port);
  }

  bool operator==(const ListenAddress&) const = default;
};

}  // namespace jvm_exporter
