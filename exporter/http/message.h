#pragma once

#include <string>
#include <string_view>

namespace jvm_exporter {

inline constexpr std::string_view kHealthyPath = "/-/healthy";
inline constexpr std::string_view kReadyPath = "/-/ready";

constexpr bool IsProbe(std::string_view path) { return path == kHealthyPath || path == kReadyPath; }

/// What the routes need to know of a request. A header that is missing is empty.
struct Request {
  std::string_view method;
  std::string_view path;
  /// Still percent-encoded.
  std::string_view query;
  std::string accept;
  std::string accept_encoding;
  std::string authorization;
  bool over_tls = false;
  /// One that the handshake accepted.
  bool has_client_certificate = false;
  std::string host{};
  bool is_from_loopback = false;
  /// It has X-Requested-With, as the status page's requests do.
  bool is_from_a_script = false;
};

struct Response {
  int status = 200;
  std::string body;
  std::string_view content_type = "text/plain; charset=utf-8";
  /// Further headers, each ending in CRLF.
  std::string headers;
};

}  // namespace jvm_exporter
