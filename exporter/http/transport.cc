#include "exporter/http/transport.h"

#include <netdb.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <memory>
#include <stdexcept>

#include "exporter/http/blocked_signals.h"
#include "exporter/http/civetweb_extension.h"
#include "exporter/http/exchange.h"
#include "hooks/prepare_to_throw.h"

namespace jvm_exporter {
namespace {

/// A plain request never makes a worker wait, and each worker that has run keeps a malloc arena resident. A handshake
/// does make it wait, for the client, and a first login for bcrypt.
int Workers(const WebConfig& config) { return config.tls || !config.basic_auth_users.empty() ? 16 : 3; }

std::vector<std::string> Endpoints(const ListenAddress& address) {
  // To civetweb a plus sign means one socket for both IPv6 and IPv4, and a bare port IPv4 alone.
  if (address.host.empty() || address.host == "::") {
    return {"+" + std::to_string(address.port), std::to_string(address.port)};
  }
  const addrinfo hints{.ai_socktype = SOCK_STREAM};
  addrinfo* found = nullptr;
  if (const int error = getaddrinfo(address.host.c_str(), nullptr, &hints, &found); error != 0) {
    throw std::runtime_error("cannot listen on " + address.ToString() + ": " + gai_strerror(error));
  }
  const std::unique_ptr<addrinfo, void (*)(addrinfo*)> owner(found, freeaddrinfo);
  std::vector<std::string> endpoints;
  for (; found != nullptr; found = found->ai_next) {
    std::array<char, NI_MAXHOST> host{};
    getnameinfo(found->ai_addr, found->ai_addrlen, host.data(), host.size(), nullptr, 0, NI_NUMERICHOST);
    // IPv4 first, as in Java and Go: whoever writes `localhost` expects to be reached at 127.0.0.1.
    endpoints.insert(found->ai_family == AF_INET ? endpoints.begin() : endpoints.end(),
                     ListenAddress{host.data(), address.port}.ToString());
  }
  return endpoints;
}

Transport& Owner(const mg_context* context) { return *static_cast<Transport*>(mg_get_user_data(context)); }

}  // namespace

Transport::Transport(const WebConfig& config, Routes& routes)
    : routes_(routes), endpoints_(Endpoints(config.listen)), workers_(Workers(config)), lobby_(config.tls.has_value()) {
  mg_init_library(0);
  if (config.tls) tls_.emplace(*config.tls);
}

Transport::~Transport() {
  if (context_ == nullptr) return;
  lobby_.Stop(mg_listening_socket(context_));
  mg_stop(context_);
}

std::error_code Transport::Listen() {
  std::error_code error;
  for (const std::string& endpoint : endpoints_) {
    error = Start(tls_ ? endpoint + "s" : endpoint);
    if (!error || error == std::errc::address_in_use) break;
  }
  return error;
}

std::error_code Transport::Start(const std::string& endpoint) {
  mg_callbacks callbacks{};
  callbacks.begin_request = [](mg_connection* connection) {
    return AnswerRequest(connection, Owner(mg_get_context(connection)).routes_);
  };
  callbacks.http_error = [](mg_connection* connection, int status, const char*) {
    AnswerMalformed(connection, status);
    return 0;
  };
  // civetweb tells why it cannot start only by logging, straight after the call that failed.
  callbacks.log_message = [](const mg_connection* connection, const char*) {
    int none = 0;
    Owner(mg_get_context(connection)).logged_errno_.compare_exchange_strong(none, errno);
    return 1;
  };
  callbacks.external_ssl_ctx = [](void** ssl_ctx, void* self) {
    *ssl_ctx = static_cast<Transport*>(self)->tls_->get();
    return 1;
  };
  // The thread that would accept connections runs the lobby instead, until the server stops.
  callbacks.init_thread = [](const mg_context* context, int thread_type) -> void* {
    PrepareToThrow();
    const bool is_master = thread_type == 0;
    pthread_setname_np(pthread_self(), is_master ? "jvmexp-accept" : "jvmexp-http");
    if (is_master) Owner(context).RunLobby(const_cast<mg_context*>(context));
    return nullptr;
  };

  const std::string workers = std::to_string(workers_);
  const std::string head_size = std::to_string(Lobby::kMaxHeadSize);
  auto options = std::to_array<const char*>({
      "listening_ports",
      endpoint.c_str(),  //
      "num_threads",
      workers.c_str(),  //
      "connection_queue",
      "8",  //
      "listen_backlog",
      "512",  //
      "max_request_size",
      head_size.c_str(),  //
      "request_timeout_ms",
      "5000",  //
      "enable_keep_alive",
      "no",  //
      "enable_auth_domain_check",
      "no",  //
      nullptr,
  });
  const BlockedSignals blocked;
  logged_errno_ = 0;
  errno = 0;
  context_ = mg_start(&callbacks, this, options.data());
  if (context_ == nullptr) return {logged_errno_ != 0 ? logged_errno_.load() : EINVAL, std::generic_category()};
  mg_server_port bound{};
  mg_get_server_ports(context_, 1, &bound);
  port_ = static_cast<std::uint16_t>(bound.port);
  return {};
}

void Transport::RunLobby(mg_context* context) noexcept {
  lobby_.Run(mg_listening_socket(context), [this, context](int socket, bool is_tls) {
    if (is_tls) tls_->Refresh([context](void* renewed) { mg_replace_ssl_ctx(context, renewed); });
    mg_serve_socket(context, socket, is_tls ? 1 : 0);
  });
}

}  // namespace jvm_exporter
