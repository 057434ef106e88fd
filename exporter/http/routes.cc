#include "exporter/http/routes.h"

#include <algorithm>
#include <stdexcept>
#include <string>
#include <utility>

#include "exporter/config/url.h"
#include "exporter/format/events_json.h"
#include "exporter/format/page_json.h"
#include "exporter/format/pprof.h"
#include "exporter/format/targets_json.h"
#include "exporter/http/negotiation.h"
#include "exporter/http/query.h"
#include "exporter/page/status_page.h"
#include "exporter/scrape/assemble.h"
#include "hooks/process/fields.h"
#include "metrics/catalog/exporter.h"

namespace jvm_exporter {

Routes::Routes(const WebConfig& config, const Subject& subject, const Scrapeable* own) : subject_(subject), own_(own) {
  Configure(config);
}

Response Routes::Answer(const Request& request) {
  // Whatever probes a process's health has neither a password nor a certificate.
  const bool is_probe = IsProbe(request.path);
  const std::shared_ptr<const WebConfig> config = config_.Get();
  if (auto refusal = is_probe ? std::nullopt : Refusal(request, *config)) return *std::move(refusal);
  if (request.method != "GET" && request.method != "HEAD") {
    return {.status = 405, .body = "Only GET and HEAD are allowed.\n", .headers = "Allow: GET, HEAD\r\n"};
  }
  Response response = Get(request, *config);
  if (is_probe || response.status != 200) return response;
  response.headers += "Vary: Accept, Accept-Encoding\r\n";
  if (AcceptsGzip(request.accept_encoding)) {
    response.body = gzip_.Compress(response.body);
    response.headers += "Content-Encoding: gzip\r\n";
  }
  return response;
}

std::optional<Response> Routes::Refusal(const Request& request, const WebConfig& config) {
  if (config.tls && !request.over_tls) return Response{.status = 400, .body = "This port needs https://.\n"};
  if (config.tls && RequiresCertificate(config.tls->client_auth_type) && !request.has_client_certificate) {
    return Response{.status = 403, .body = "A client certificate is required.\n"};
  }
  switch (basic_auth_.Check(config.basic_auth_users, request.authorization)) {
    case BasicAuth::Verdict::kAllowed:
      return std::nullopt;
    case BasicAuth::Verdict::kNotChecked:
      return Response{.status = 429,
                      .body = "Too many wrong passwords have been tried, and this one was not checked.\n",
                      .headers = "Retry-After: 5\r\n"};
    case BasicAuth::Verdict::kDenied:
      break;
  }
  // A challenge would have the browser hold the page's request and ask for a password, again and again.
  if (request.is_from_a_script && !request.authorization.empty())
    return Response{.status = 401, .body = "The login was refused.\n"};
  return Response{.status = 401,
                  .body = "A user name and password are required.\n",
                  .headers = "WWW-Authenticate: Basic realm=\"jvm_exporter\", charset=\"UTF-8\"\r\n"};
}

Response Routes::Get(const Request& request, const WebConfig& config) const {
  if (request.path == "/metrics" || request.path == config.metrics_path ||
      request.path == config.http_server.metrics_path || (request.path == "/" && AsksForMetrics(request.accept))) {
    return Metrics(request, config);
  }
  if (request.path == "/history") return Past(request);
  if (request.path == "/debug/costs")
    return {.body = CostsJson(subject_.CostsOfRules()), .content_type = "application/json"};
  if (request.path == "/targets") return Targets(request);
  if (request.path == "/events") return Events(request);
  if (request.path == "/debug/pprof/heap" && subject_.casebook() != nullptr) {
    return {.body = EncodePprof(*subject_.casebook()->profile()), .content_type = "application/octet-stream"};
  }
  if (request.path == "/debug/rules") return Rules(request);
  if (request.path == kHealthyPath) return {.body = "The exporter is healthy.\n"};
  if (request.path == kReadyPath) return Ready(config);
  if (const std::optional<PageFile> file = StatusPageFile(request.path)) {
    return {.body = std::string(file->content),
            .content_type = file->content_type,
            .headers = std::string("Content-Security-Policy: ").append(kPagePolicy).append("\r\n")};
  }
  return {.status = 404, .body = "Not found. There are /, /metrics, /events, /-/healthy and /-/ready.\n"};
}

Response Routes::Metrics(const Request& request, const WebConfig& config) const {
  const Format& format = ChooseFormat(request.accept, config.native_histograms);
  return {.body = AssembleScrape(subject_, format,
                                 {config.legacy_names, Query(request.query).names(), this, config.labels}),
          .content_type = format.content_type};
}

std::string Routes::Encode(Encoder& encoder) const {
  const std::shared_ptr<const WebConfig> config = config_.Get();
  return AssembleScrape(subject_, encoder, {config->legacy_names, {}, this, config->labels});
}

Response Routes::Targets(const Request& request) const try {
  const std::optional<std::vector<AgentTarget>> agents = subject_.Agents();
  if (!agents) return {.status = 404, .body = "Only host mode lists the agents of a machine.\n"};
  return {.body = TargetsJson(*agents, ParseUrl("http://" + request.host).host, request.is_from_loopback),
          .content_type = "application/json"};
} catch (const std::invalid_argument&) {
  return {.status = 400, .body = "The Host header must name this machine.\n"};
}

void Routes::AddTo(Snapshot& out) const {
  out.Add(family::kBuildInfo, {JVM_EXPORTER_VERSION}, 1);
  if (own_ != nullptr) own_->AddTo(out);
}

Response Routes::Events(const Request& request) const {
  const Query query(request.query);
  EventsJson json(std::chrono::system_clock::now());
  subject_.VisitEvents([&](auto labels, auto events) {
    if (query.Selects(labels)) json.Add(labels, events, subject_.casebook());
  });
  if (const std::optional<Run> run = subject_.ThisRun()) json.SetRuns(*run, nullptr, subject_.PreviousRun().get());
  return {.body = std::move(json).Finish(), .content_type = "application/json"};
}

Response Routes::Past(const Request& request) const {
  Query query(request.query);
  const std::chrono::seconds wanted(LeadingCount(query.Take("seconds")).value_or(History::kSpan.count()));
  HistoryJson json;
  subject_.VisitHistory([&](LabelSpan labels, const History& history) {
    if (query.Selects(labels)) json.Add(labels, history.Latest(std::min(wanted, History::kSpan)));
  });
  return {.body = std::move(json).Finish(), .content_type = "application/json"};
}

Response Routes::Rules(const Request& request) const try {
  std::optional<std::string> text = subject_.ExplainRules(Query(request.query).ValueOf("filter"));
  if (text) return {.body = *std::move(text)};
  return {.status = 404, .body = "This needs an agent whose file has rules and 'explain_rules: true'.\n"};
} catch (const std::runtime_error& error) {
  return {.status = 503, .body = error.what() + std::string("\n")};
}

Response Routes::Ready(const WebConfig& config) const {
  const std::chrono::nanoseconds stalled = subject_.StalledFor();
  if (stalled <= config.ready_stall_limit) return {.body = "Ready.\n"};
  const auto milliseconds = std::chrono::floor<std::chrono::milliseconds>(stalled).count();
  return {.status = 503, .body = "The JVM has been stalled for " + std::to_string(milliseconds) + " ms.\n"};
}

}  // namespace jvm_exporter
