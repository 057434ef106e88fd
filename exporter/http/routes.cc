#include "exporter/http/routes.h"

#include <string>
#include <utility>

#include "exporter/format/events_json.h"
#include "exporter/format/legacy_names.h"
#include "exporter/http/negotiation.h"
#include "exporter/http/query.h"
#include "exporter/http/status_page.h"
#include "metrics/catalog/exporter.h"

namespace jvm_exporter {
namespace {

constexpr std::string_view kHealthy = "/-/healthy";
constexpr std::string_view kReady = "/-/ready";

bool RequiresCertificate(ClientAuth type) {
  return type == ClientAuth::kRequireAnyClientCert || type == ClientAuth::kRequireAndVerifyClientCert;
}

}  // namespace

Routes::Routes(const WebConfig& config, const Subject& subject)
    : config_(config), subject_(subject), basic_auth_(config.basic_auth_users) {}

Response Routes::Answer(const Request& request) {
  // Whatever probes a process's health has neither a password nor a certificate.
  const bool is_probe = request.path == kHealthy || request.path == kReady;
  if (auto refusal = is_probe ? std::nullopt : Refusal(request)) return *std::move(refusal);
  if (request.method != "GET" && request.method != "HEAD") {
    return {.status = 405, .body = "Only GET and HEAD are allowed.\n", .headers = "Allow: GET, HEAD\r\n"};
  }
  Response response = Get(request);
  if (is_probe || response.status != 200) return response;
  response.headers += "Vary: Accept, Accept-Encoding\r\n";
  if (AcceptsGzip(request.accept_encoding)) {
    response.body = gzip_.Compress(response.body);
    response.headers += "Content-Encoding: gzip\r\n";
  }
  return response;
}

std::optional<Response> Routes::Refusal(const Request& request) {
  if (config_.tls && !request.over_tls) return Response{.status = 400, .body = "This port needs https://.\n"};
  if (config_.tls && RequiresCertificate(config_.tls->client_auth_type) && !request.has_client_certificate) {
    return Response{.status = 403, .body = "A client certificate is required.\n"};
  }
  switch (basic_auth_.Check(request.authorization)) {
    case BasicAuth::Verdict::kAllowed:
      return std::nullopt;
    case BasicAuth::Verdict::kNotChecked:
      return Response{.status = 429,
                      .body = "Too many wrong passwords have been tried, and this one was not checked.\n",
                      .headers = "Retry-After: 5\r\n"};
    case BasicAuth::Verdict::kDenied:
      break;
  }
  return Response{.status = 401,
                  .body = "A user name and password are required.\n",
                  .headers = "WWW-Authenticate: Basic realm=\"jvm_exporter\", charset=\"UTF-8\"\r\n"};
}

Response Routes::Get(const Request& request) const {
  if (request.path == "/metrics") return Metrics(request);
  if (request.path == "/events") return Events(request);
  if (request.path == kHealthy) return {.body = "The exporter is healthy.\n"};
  if (request.path == kReady) return Ready();
  if (auto file = StatusPageFile(request.path)) return *std::move(file);
  return {.status = 404, .body = "Not found. There are /, /metrics, /events, /-/healthy and /-/ready.\n"};
}

Response Routes::Metrics(const Request& request) const {
  const Format format = ChooseFormat(request.accept);
  const Query query(request.query);
  Encoder encoder(format);
  const auto add = [&](Snapshot part) {
    if (config_.legacy_names) AddLegacyNames(part);
    encoder.Add(query.Filter(std::move(part)));
  };
  subject_.CollectParts(add);
  Snapshot own;
  own.Add(family::kBuildInfo, {JVM_EXPORTER_VERSION}, 1);
  add(std::move(own));
  return {.body = std::move(encoder).Finish(), .content_type = ContentType(format)};
}

Response Routes::Events(const Request& request) const {
  const Query query(request.query);
  EventsJson json(std::chrono::system_clock::now());
  subject_.VisitEvents([&](auto labels, auto events) {
    if (query.Selects(labels)) json.Add(labels, events);
  });
  return {.body = std::move(json).Finish(), .content_type = "application/json"};
}

Response Routes::Ready() const {
  const std::chrono::nanoseconds stalled = subject_.StalledFor();
  if (stalled <= config_.ready_stall_limit) return {.body = "Ready.\n"};
  const auto milliseconds = std::chrono::floor<std::chrono::milliseconds>(stalled).count();
  return {.status = 503, .body = "The JVM has been stalled for " + std::to_string(milliseconds) + " ms.\n"};
}

}  // namespace jvm_exporter
