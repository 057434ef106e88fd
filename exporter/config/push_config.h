#pragma once

#include <chrono>
#include <cstdint>
#include <map>
#include <optional>
#include <string>

#include "exporter/config/url.h"

namespace jvm_exporter {

enum class PushProtocol : std::uint8_t { kPushgateway, kOtlp };

/// PEM files, by their absolute paths.
struct ClientTls {
  /// Without it, the system's authorities are trusted.
  std::optional<std::string> ca_file;
  std::optional<std::string> cert_file, key_file;

  bool operator==(const ClientTls&) const = default;
};

struct PushConfig {
  Url url;
  PushProtocol protocol = PushProtocol::kPushgateway;
  /// By default the application's name, and the machine's with the pid.
  std::optional<std::string> job, instance;
  std::chrono::milliseconds interval = std::chrono::seconds(15), timeout = std::chrono::seconds(10);
  std::map<std::string, std::string> headers, resource_attributes;
  ClientTls tls;

  bool operator==(const PushConfig&) const = default;
};

}  // namespace jvm_exporter
