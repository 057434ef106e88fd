#pragma once

#include <atomic>
#include <cstdint>
#include <optional>
#include <string>
#include <system_error>
#include <vector>

#include "exporter/http/lobby.h"
#include "exporter/http/routes.h"
#include "exporter/http/tls_context.h"

struct mg_context;

namespace jvm_exporter {

/// civetweb with its socket and threads, between the network and the routes.
class Transport {
 public:
  /// Throws if the host does not resolve or TLS cannot start. `routes` must outlive it.
  Transport(const WebConfig& config, Routes& routes);
  /// Waits for the requests in hand.
  ~Transport();
  Transport(const Transport&) = delete;
  Transport& operator=(const Transport&) = delete;

  /// Binds and starts to serve. After an error it may be called again.
  std::error_code Listen();

  /// 0 until Listen has succeeded. Thread-safe.
  [[nodiscard]] std::uint16_t port() const { return port_; }

 private:
  std::error_code Start(const std::string& endpoint);
  void RunLobby(mg_context* context) noexcept;

  Routes& routes_;
  /// In civetweb's spelling. Each is tried if the machine does not have the one before.
  const std::vector<std::string> endpoints_;
  const int workers_;
  std::optional<TlsContext> tls_;
  Lobby lobby_;
  mg_context* context_ = nullptr;
  std::atomic<int> logged_errno_ = 0;
  std::atomic<std::uint16_t> port_ = 0;
};

}  // namespace jvm_exporter
