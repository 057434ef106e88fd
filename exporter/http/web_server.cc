#include "exporter/http/web_server.h"

#include <string>

#include "hooks/source/lane.h"
#include "hooks/source/warn.h"

namespace jvm_exporter {

WebServer::WebServer(const WebConfig& config, const Subject& subject, BusyPort busy_port, const Scrapeable* own)
    : routes_(config, subject, own), transport_(config, routes_) {
  const std::error_code error = transport_.Listen();
  if (!error) return;
  const std::string failure = "cannot listen on " + config.listen.ToString();
  if (error != std::errc::address_in_use) throw std::system_error(error, failure);
  const std::string busy = failure + ": the port is already in use";
  if (busy_port == BusyPort::kFail) throw std::runtime_error(busy);
  Warn(busy + "; trying again every second");
  retrier_.emplace("jvmexp-bind", [this] { Retry(); });
}

WebServer::~WebServer() { stop_retrying_.Open(); }

void WebServer::Configure(const WebConfig& config) {
  transport_.Configure(config);
  routes_.Configure(config);
}

void WebServer::Retry() {
  EverySecond(stop_retrying_, [this] {
    if (!transport_.Listen()) stop_retrying_.Open();
  });
}

}  // namespace jvm_exporter
