#pragma once

#include <cstdint>
#include <optional>

#include "exporter/config/web_config.h"
#include "exporter/http/routes.h"
#include "exporter/http/transport.h"
#include "metrics/jvm/subject.h"

namespace jvm_exporter {

enum class BusyPort : std::uint8_t {
  kRetry,  ///< Warn once, and try again quietly every second.
  kFail,   ///< Throw.
};

/// Serves a subject over HTTP, on threads of its own that take no signals, for as long as it lives.
class WebServer {
 public:
  /// Binds at once. Throws a std::exception with a one-line cause for what cannot be cured, such as TLS that cannot
  /// start or a host that does not resolve. `subject`, and `own` if there is one, must outlive the server.
  WebServer(const WebConfig& config, const Subject& subject, BusyPort busy_port = BusyPort::kRetry,
            const Scrapeable* own = nullptr);
  /// Finishes the responses in hand, and waits for no client.
  ~WebServer();
  WebServer(const WebServer&) = delete;
  WebServer& operator=(const WebServer&) = delete;

  /// Takes up all but the address, and TLS that is gone. Throws, and changes nothing, if TLS cannot start.
  void Configure(const WebConfig& config);

  /// The port that is bound; 0 while it is busy.
  [[nodiscard]] std::uint16_t port() const { return transport_.port(); }

 private:
  void Retry();

  Routes routes_;
  Transport transport_;
  Latch stop_retrying_;
  std::optional<NativeThread> retrier_;
};

}  // namespace jvm_exporter
