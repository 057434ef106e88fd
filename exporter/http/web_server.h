#pragma once

#include <cstdint>
#include <future>
#include <thread>

#include "exporter/http/routes.h"
#include "exporter/http/subject.h"
#include "exporter/http/transport.h"
#include "exporter/http/web_config.h"

namespace jvm_exporter {

enum class BusyPort : std::uint8_t {
  kRetry,  ///< Warn once, and try again quietly every second.
  kFail,   ///< Throw.
};

/// Serves a subject over HTTP, on threads of its own that take no signals, for as long as it lives.
class WebServer {
 public:
  /// Binds at once. Throws a std::exception with a one-line cause for what cannot be cured, such as TLS that cannot
  /// start or a host that does not resolve. `subject` must outlive the server.
  WebServer(WebConfig config, const Subject& subject, BusyPort busy_port = BusyPort::kRetry);
  /// Finishes the responses in hand, and waits for no client.
  ~WebServer();
  WebServer(const WebServer&) = delete;
  WebServer& operator=(const WebServer&) = delete;

  /// The port that is bound; 0 while it is busy.
  [[nodiscard]] std::uint16_t port() const { return transport_.port(); }

 private:
  void Retry(const std::future<void>& stopped) noexcept;

  const WebConfig config_;
  Routes routes_;
  Transport transport_;
  std::promise<void> stop_retrying_;
  std::thread retrier_;
};

}  // namespace jvm_exporter
