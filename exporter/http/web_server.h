#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <optional>
#include <string>

#include "exporter/config/web_config.h"
#include "exporter/http/port_claim.h"
#include "exporter/http/routes.h"
#include "exporter/http/transport.h"
#include "hooks/source/latch.h"
#include "metrics/jvm/subject.h"

namespace jvm_exporter {

enum class BusyPort : std::uint8_t {
  kRetry,  ///< Warn once, and wait for it as PortWait says.
  kFail,   ///< Throw.
};

/// The agent on whose behalf a server listens.
struct Tenant {
  /// A port that an agent of the same application gives up is taken at once.
  std::string app{};
  /// Called once, on any thread, with the numeric address that is bound.
  std::function<void(const ListenAddress&)> on_listening{};
};

/// Serves a subject over HTTP, on threads of its own that take no signals, for as long as it lives.
class WebServer {
 public:
  /// Binds at once. Throws a std::exception with a one-line cause for what cannot be cured, such as TLS that cannot
  /// start or a host that does not resolve. `subject`, and `own` if there is one, must outlive the server.
  WebServer(const WebConfig& config, const Subject& subject, BusyPort busy_port = BusyPort::kRetry,
            const Scrapeable* own = nullptr, Tenant tenant = {});
  /// Finishes the responses in hand, and waits for no client.
  ~WebServer();
  WebServer(const WebServer&) = delete;
  WebServer& operator=(const WebServer&) = delete;

  /// Takes up all but the address, and TLS that is gone. Throws, and changes nothing, if TLS cannot start.
  void Configure(const WebConfig& config);

  /// The port that is bound; 0 while it is busy.
  [[nodiscard]] std::uint16_t port() const { return transport_.port(); }

  [[nodiscard]] const Routes& routes() const { return routes_; }

 private:
  [[nodiscard]] bool IsOurs(std::uint16_t port) const;
  std::error_code Listen(std::uint16_t port);
  void Retry();

  const Tenant tenant_;
  std::map<std::uint16_t, PortWait> waits_;
  Descriptor claim_;
  Routes routes_;
  Transport transport_;
  Latch retries_over_;
  std::optional<NativeThread> retrier_;
};

}  // namespace jvm_exporter
