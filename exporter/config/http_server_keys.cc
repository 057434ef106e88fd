#include <climits>

#include "exporter/config/http_server_sections.h"
#include "exporter/config/scalars.h"
#include "exporter/config/sections.h"

namespace jvm_exporter {
namespace {

/// With all that is under them. Metrics under /-/ would be served without a password.
constexpr auto kOwnPaths =
    std::to_array<std::string_view>({"/-/", "/events/", "/history/", "/targets/", "/debug/", "/status/"});

std::string ParsePath(const std::string& path) {
  // A request's path is decoded and tidied before it is compared.
  if (!path.starts_with('/') || path.find_first_of("?#%\\ \t") != std::string::npos ||
      path.find("//") != std::string::npos || (path + "/").find("./") != std::string::npos) {
    throw std::invalid_argument(Quoted(path) + " is not a plain path: write one like /custom/metrics");
  }
  if (std::ranges::any_of(kOwnPaths, [&](std::string_view own) { return (path + "/").starts_with(own); })) {
    throw std::invalid_argument(Quoted(path) + " is among the exporter's other routes: choose another");
  }
  return path;
}

Declared<std::string> MetricsKeys() {
  using T = std::string;
  return ShownUnless(Keys<T>({Key<T>("path", std::identity(), MetricsPath(), "As `metrics_path`.")}),
                     [](const T& path) { return path.empty(); });
}

Declared<HttpServer::Threads> ThreadKeys() {
  using T = HttpServer::Threads;
  const auto count = Optional(Count(0, INT_MAX));
  return Keys<T>({
      Key<T>("minimum", &T::minimum, count, "No effect."),
      Key<T>("maximum", &T::maximum, count, "No effect."),
      Key<T>("keepAliveTime", &T::keep_alive_time, count, "No effect."),
  });
}

auto Written(auto member) {
  return [member](auto& web) -> auto& { return web.http_server.*member; };
}

void PutIntoEffect(const Setting& at, WebConfig& web) {
  const HttpServer& written = web.http_server;
  if (written.basic) web.basic_auth_users = UsersOf(at.At("authentication").At("basic"), *written.basic);
  if (written.ssl) web.tls = TlsOf(at.At("ssl"), *written.ssl);
}

}  // namespace

Declared<std::string> MetricsPath() {
  return ShownUnless(Scalar<std::string>({.words = "a URL's path", .pattern = "/.*"}, ParsePath, std::identity()),
                     [](const std::string& path) { return path.empty(); });
}

Declared<WebConfig> HttpServerKeys() {
  using T = WebConfig;
  const auto keys = Keys<T>({
      Key<T>("metrics", Written(&HttpServer::metrics_path), MetricsKeys(), "Where the metrics are."),
      Key<T>("threads", Written(&HttpServer::threads), Optional(ThreadKeys()),
             "Accepted. The server has [limits of its own](http.md#limits)."),
      Key<T>("authentication", Written(&HttpServer::basic), AuthenticationKeys(), "In place of `basic_auth_users`."),
      Key<T>("ssl", Written(&HttpServer::ssl), Optional(SslKeys()), "In place of `tls_server_config`."),
  });
  return ShownUnless(Checked(keys, PutIntoEffect), [](const T& web) { return web.http_server == HttpServer{}; });
}

void RefuseBothSpellings(const Setting& root, const Config& config) {
  const HttpServer& written = config.web.http_server;
  const std::vector<Setting> entries = root.Entries();
  for (const Setting& entry : entries) {
    if (entry.name() == "push" && std::ranges::count(entries, "openTelemetry", &Setting::name) != 0)
      entry.Fail("openTelemetry pushes too: keep one of them");
    if (written.ssl && entry.name() == "tls_server_config") entry.Fail("httpServer.ssl sets TLS too: keep one of them");
    if (written.basic && entry.name() == "basic_auth_users") {
      entry.Fail("httpServer.authentication sets passwords too: keep one of them");
    }
  }
}

}  // namespace jvm_exporter
