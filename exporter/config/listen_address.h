#pragma once

#include <cstdint>
#include <string>

namespace jvm_exporter {

struct ListenAddress {
  /// A name or a numeric address, IPv6 without brackets. Empty means all interfaces, IPv4 and IPv6.
  std::string host;
  /// 0 lets the system choose.
  std::uint16_t port = 0;
  /// Of a range, whose first free port is taken; otherwise 0.
  std::uint16_t last_port = 0;

  /// As a user would write it.
  [[nodiscard]] std::string ToString() const {
    std::string ports = std::to_string(port) + (last_port != 0 ? "-" + std::to_string(last_port) : "");
    if (host.empty()) return ports;
    return (host.find(':') == std::string::npos ? host : "[" + host + "]") + ":" + ports;
  }

  bool operator==(const ListenAddress&) const = default;
};

}  // namespace jvm_exporter
