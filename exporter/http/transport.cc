#include "exporter/http/transport.h"

#include <civetweb.h>
#include <netdb.h>
#include <netinet/in.h>
#include <sys/socket.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <memory>
#include <stdexcept>
#include <utility>

#include "exporter/http/exchange.h"
#include "exporter/http/password_check.h"
#include "exporter/http/resolve.h"
#include "hooks/process/clocks.h"
#include "hooks/source/blocked_signals.h"
#include "hooks/source/prepare_to_throw.h"

namespace jvm_exporter {
namespace {

/// Numeric. An empty one stands for IPv6 and IPv4 together.
std::vector<std::string> HostsOf(const ListenAddress& address) {
  if (address.host.empty() || address.host == "::") return {"", "0.0.0.0"};
  const SocketAddresses all = Resolve(address.host, address.port);
  if (!all.first) throw std::runtime_error("cannot listen on " + address.ToString() + ": " + all.problem);
  std::vector<std::string> hosts;
  for (const addrinfo* found = all.first.get(); found != nullptr; found = found->ai_next) {
    std::array<char, NI_MAXHOST> host{};
    getnameinfo(found->ai_addr, found->ai_addrlen, host.data(), host.size(), nullptr, 0, NI_NUMERICHOST);
    // IPv4 first, as in Java and Go: whoever writes `localhost` expects to be reached at 127.0.0.1.
    hosts.insert(found->ai_family == AF_INET ? hosts.begin() : hosts.end(), host.data());
  }
  return hosts;
}

/// Binds as a server would, but does not listen, and so keeps no server from the port.
std::error_code TryToBind(const std::string& host, std::uint16_t port) {
  const auto found = Resolve(host.empty() ? "::" : host, port).first;
  if (!found) return std::make_error_code(std::errc::address_not_available);
  const Descriptor probe(socket(found->ai_family, SOCK_STREAM | SOCK_CLOEXEC, 0));
  const int on = 1, off = 0;
  if (probe) setsockopt(probe.get(), SOL_SOCKET, SO_REUSEADDR, &on, sizeof(on));
  if (probe && host.empty()) setsockopt(probe.get(), IPPROTO_IPV6, IPV6_V6ONLY, &off, sizeof(off));
  return {probe && bind(probe.get(), found->ai_addr, found->ai_addrlen) == 0 ? 0 : errno, std::generic_category()};
}

/// Not from mg_get_server_ports, whose list belongs to the accepting thread. IPv4's port is at the same place.
std::uint16_t PortOf(int listener) {
  sockaddr_in6 address{};
  socklen_t size = sizeof(address);
  getsockname(listener, reinterpret_cast<sockaddr*>(&address), &size);
  return ntohs(address.sin6_port);
}

Transport& Owner(const mg_context* context) { return *static_cast<Transport*>(mg_get_user_data(context)); }

}  // namespace

Transport::Transport(const WebConfig& config, Routes& routes)
    : routes_(routes),
      hosts_(HostsOf(config.listen)),
      workers_([this](Descriptor socket, bool is_tls) { Serve(std::move(socket), is_tls); }, alarm_, door_budget_),
      lobby_(workers_, alarm_, door_budget_) {
  mg_init_library(0);
  Configure(config);
}

Transport::~Transport() {
  stopping_.Open();
  workers_.Close();
  if (port_ == 0) return;
  shutdown(listener_, SHUT_RDWR);
  mg_stop(context_);
}

void Transport::Configure(const WebConfig& config) {
  for (const auto& [user, password] : config.basic_auth_users) PrepareToCheck(password);
  if (const auto tls = tls_.Get(); config.tls && (!tls || (*tls)->config() != *config.tls)) {
    tls_.Set(std::make_shared<TlsContext>(*config.tls));
    lobby_.ExpectTls();
  }
  if (config.tls || !config.basic_auth_users.empty()) workers_.AllowMany();
}

bool Transport::IsFree(std::uint16_t port) const {
  return !OnTheFirstHost([port](const std::string& host) { return TryToBind(host, port); });
}

std::error_code Transport::Listen(std::uint16_t port) {
  return OnTheFirstHost([&](const std::string& host) {
    host_ = host;
    // To civetweb a plus sign means one socket for both IPv6 and IPv4.
    return Start((host.empty() ? "+" : "") + ListenAddress{host, port}.ToString());
  });
}

std::error_code Transport::OnTheFirstHost(const std::function<std::error_code(const std::string&)>& attempt) const {
  std::error_code error;
  for (const std::string& host : hosts_) {
    error = attempt(host);
    if (!error || error == std::errc::address_in_use) break;
  }
  return error;
}

std::error_code Transport::Start(const std::string& endpoint) {
  mg_callbacks callbacks{};
  callbacks.begin_request = [](mg_connection* connection) {
    Transport& self = Owner(mg_get_context(connection));
    self.workers_.Engage();
    return AnswerRequest(connection, self.routes_);
  };
  callbacks.connection_close = [](const mg_connection* connection) {
    Owner(mg_get_context(connection)).workers_.Engage();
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
  callbacks.init_listener = [](mg_context* context, int listener) {
    Lobby::Prepare(listener);
    // Here, because a request may come before mg_start has returned.
    Owner(context).context_ = context;
    Owner(context).listener_ = listener;
  };
  callbacks.accepted_socket = [](mg_context* context, int socket) { Owner(context).OnAccepted(Descriptor(socket)); };
  callbacks.init_thread = [](const mg_context* /*context*/, int thread_type) -> void* {
    constexpr int kAccepting = 0;
    if (thread_type != kAccepting) return nullptr;
    PrepareToThrow();
    pthread_setname_np(pthread_self(), "jvmexp-accept");
    return nullptr;
  };

  const std::string head_size = std::to_string(kMaxHeadSize);
  const std::pair<const char*, const char*> settings[] = {
      {"listening_ports", endpoint.c_str()},
      // It starts none, but makes room for them.
      {"num_threads", "1"},
      {"listen_backlog", "512"},
      {"max_request_size", head_size.c_str()},
      {"request_timeout_ms", "5000"},
      {"enable_keep_alive", "no"},
      {"enable_auth_domain_check", "no"},
  };
  std::vector<const char*> options;
  for (const auto& [name, value] : settings) options.insert(options.end(), {name, value});
  options.push_back(nullptr);
  const BlockedSignals blocked;
  logged_errno_ = 0;
  errno = 0;
  if (mg_start(&callbacks, this, options.data()) == nullptr) {
    return {logged_errno_ != 0 ? logged_errno_.load() : EINVAL, std::generic_category()};
  }
  port_ = PortOf(listener_);
  return {};
}

void Transport::OnAccepted(Descriptor socket) noexcept {
  using Clock = CpuBudget::Clock;
  if (socket) {
    lobby_.Enter(std::move(socket));
  } else if (errno != EAGAIN && errno != ECONNABORTED) {
    // Keeps an error that lasts, such as the process being out of descriptors, from becoming a busy loop.
    stopping_.WaitUntil(Clock::now() + std::chrono::milliseconds(100));
  }
  const std::chrono::nanoseconds used = ThreadCpuTime();
  door_budget_.Charge(used - std::exchange(accepting_charged_, used));
  stopping_.WaitUntil(door_budget_.opens());
  workers_.AwaitRoom();
}

void Transport::Serve(Descriptor socket, bool is_tls) noexcept {
  const std::shared_ptr<SSL_CTX> tls = is_tls ? (*tls_.Get())->Get() : nullptr;
  if (mg_serve_socket(context_, socket.get(), tls.get()) != 0) return socket.Release();
  workers_.Engage();
}

}  // namespace jvm_exporter
