#include "exporter/http/web_server.h"

#include <string>
#include <utility>

#include "exporter/http/blocked_signals.h"
#include "hooks/prepare_to_throw.h"
#include "hooks/warn.h"

namespace jvm_exporter {

WebServer::WebServer(WebConfig config, const Subject& subject, BusyPort busy_port)
    : config_(std::move(config)), routes_(config_, subject), transport_(config_, routes_) {
  const std::error_code error = transport_.Listen();
  if (!error) return;
  const std::string failure = "cannot listen on " + config_.listen.ToString();
  if (error != std::errc::address_in_use) throw std::system_error(error, failure);
  const std::string busy = failure + ": the port is already in use";
  if (busy_port == BusyPort::kFail) throw std::runtime_error(busy);

  const BlockedSignals blocked;
  retrier_ = std::thread(&WebServer::Retry, this, stop_retrying_.get_future());
  Warn(busy + "; trying again every second");
}

WebServer::~WebServer() {
  if (!retrier_.joinable()) return;
  stop_retrying_.set_value();
  retrier_.join();
}

void WebServer::Retry(const std::future<void>& stopped) noexcept {
  PrepareToThrow();
  pthread_setname_np(pthread_self(), "jvmexp-bind");
  while (stopped.wait_for(std::chrono::seconds(1)) == std::future_status::timeout) {
    try {
      if (!transport_.Listen()) return;
    } catch (const std::bad_alloc&) {
      continue;
    }
  }
}

}  // namespace jvm_exporter
