#include "exporter/http/web_server.h"

#include <algorithm>
#include <new>
#include <string>
#include <utility>

#include "hooks/source/warn.h"

namespace jvm_exporter {

WebServer::WebServer(const WebConfig& config, const Subject& subject, BusyPort busy_port, const Scrapeable* own,
                     Tenant tenant)
    : tenant_(std::move(tenant)), routes_(config, subject, own), transport_(config, routes_) {
  const std::string failure = "cannot listen on " + config.listen.ToString();
  const int first = config.listen.port, last = std::max(config.listen.port, config.listen.last_port);
  for (int number = first; number <= last; ++number) {
    const auto port = static_cast<std::uint16_t>(number);
    // Before as well as after, since its holder may be just leaving or just arriving.
    const bool was_ours = IsOurs(port);
    const std::error_code error = Listen(port);
    if (!error) return;
    if (error != std::errc::address_in_use) throw std::system_error(error, failure);
    waits_[port].NoteBusy(was_ours || IsOurs(port));
  }
  const std::string busy = failure + (first == last ? ": the port is" : ": each port is") + " already in use";
  if (busy_port == BusyPort::kFail) throw std::runtime_error(busy);
  Warn(busy + "; waiting until it is free, and 60 s more if another application has it");
  retrier_.emplace("jvmexp-bind", [this] {
    while (!retries_over_.WaitUntil(PortWait::Clock::now() + std::chrono::seconds(1))) {
      try {
        Retry();
      } catch (const std::bad_alloc&) {
        // Memory may come back.
        continue;
      }
    }
  });
}

WebServer::~WebServer() { retries_over_.Open(); }

void WebServer::Configure(const WebConfig& config) {
  transport_.Configure(config);
  routes_.Configure(config);
}

bool WebServer::IsOurs(std::uint16_t port) const { return !tenant_.app.empty() && IsClaimed(port, tenant_.app); }

std::error_code WebServer::Listen(std::uint16_t port) {
  if (const std::error_code error = transport_.Listen(port)) return error;
  retries_over_.Open();
  if (!tenant_.app.empty()) claim_ = ClaimPort(transport_.port(), tenant_.app);
  if (tenant_.on_listening) tenant_.on_listening(transport_.address());
  return {};
}

void WebServer::Retry() {
  for (auto& [port, wait] : waits_) {
    const bool was_ours = IsOurs(port);
    if (!transport_.IsFree(port)) {
      wait.NoteBusy(was_ours || IsOurs(port));
    } else if (wait.NoteFree(PortWait::Clock::now()) && !Listen(port)) {
      return;
    }
  }
}

}  // namespace jvm_exporter
