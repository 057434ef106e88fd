#pragma once

#include <atomic>
#include <chrono>
#include <cstdint>
#include <functional>
#include <memory>
#include <string>
#include <system_error>
#include <vector>

#include "exporter/http/lobby.h"
#include "exporter/http/routes.h"
#include "exporter/http/tls_context.h"
#include "hooks/source/current.h"

struct mg_context;

namespace jvm_exporter {

/// Between the network and the routes: civetweb accepts a connection, the lobby and the workers decide when it is
/// served, and civetweb serves it.
class Transport {
 public:
  /// Throws if the host does not resolve or TLS cannot start. `routes` must outlive it.
  Transport(const WebConfig& config, Routes& routes);
  /// Waits for the requests in hand.
  ~Transport();
  Transport(const Transport&) = delete;
  Transport& operator=(const Transport&) = delete;

  /// Takes up TLS, or its new settings. Throws, and changes nothing, if it cannot. For one thread at a time.
  void Configure(const WebConfig& config);

  /// Binds and starts to serve. After an error it may be called again.
  std::error_code Listen(std::uint16_t port);
  /// Whether Listen would succeed. It does not get in the way of a server that wants the port.
  [[nodiscard]] bool IsFree(std::uint16_t port) const;

  /// 0 until Listen has succeeded. Thread-safe.
  [[nodiscard]] std::uint16_t port() const { return port_; }
  /// The numeric address that is bound, once `port` is not 0. Thread-safe.
  [[nodiscard]] ListenAddress address() const { return {host_.empty() ? "0.0.0.0" : host_, port_}; }

 private:
  std::error_code OnTheFirstHost(const std::function<std::error_code(const std::string&)>& attempt) const;
  std::error_code Start(const std::string& endpoint);
  void OnAccepted(Descriptor socket) noexcept;
  void Serve(Descriptor socket, bool is_tls) noexcept;

  Routes& routes_;
  /// Each is tried if the machine does not have the one before.
  const std::vector<std::string> hosts_;
  std::string host_;
  Current<std::shared_ptr<TlsContext>> tls_;
  std::atomic<mg_context*> context_ = nullptr;
  int listener_ = -1;
  std::atomic<int> logged_errno_ = 0;
  std::atomic<std::uint16_t> port_ = 0;
  Latch stopping_;
  /// For accepting, for the lobby and for health checks: a twentieth of a core.
  CpuBudget door_budget_{20, std::chrono::milliseconds(50)};
  std::chrono::nanoseconds accepting_charged_{};
  Alarm alarm_;
  Workers workers_;
  Lobby lobby_;
};

}  // namespace jvm_exporter
