#include "tests/support/prometheus.h"

#include <gtest/gtest.h>

#include <array>
#include <cstdio>
#include <iostream>
#include <nlohmann/json.hpp>
#include <stdexcept>

#include "tests/support/wait.h"

namespace jvm_exporter::test {
namespace {

using nlohmann::json;

/// JSON is YAML, so lists need no quoting of our own.
std::string Configuration(const PrometheusOptions& options) {
  if (!options.configuration.empty()) return options.configuration;
  std::string text = "global: {scrape_interval: " + options.interval + ", evaluation_interval: " + options.interval +
                     "}\nrule_files: " + json(options.rule_files).dump() + "\n";
  if (!options.alertmanager.empty()) {
    text += "alerting: {alertmanagers: [{static_configs: [{targets: ['" + options.alertmanager + "']}]}]}\n";
  }
  if (!options.remote_write.empty()) {
    text += "remote_write: [{url: 'http://" + options.remote_write +
            "/api/v1/write', queue_config: {batch_send_deadline: 200ms}}]\n";
  }
  text += "scrape_configs:\n- job_name: jvm\n  static_configs: [{targets: " + json(options.targets).dump() + "}]\n  ";
  for (const char c : options.scrape_config) text += c == '\n' ? "\n  " : std::string(1, c);
  return text;
}

std::string PercentEncoded(const std::string& text) {
  std::string encoded;
  for (const unsigned char byte : text) {
    std::array<char, 4> escape{};
    std::snprintf(escape.data(), escape.size(), "%%%02X", byte);
    encoded += escape.data();
  }
  return encoded;
}

}  // namespace

void QueryServer::Start(const Strings& command, const std::string& ready) {
  process_.emplace(command);
  WaitUntil(command[0] + " to start", [&] {
    if (!process_->Running()) throw std::runtime_error(command[0] + " ended: " + process_->Stderr());
    return Get(port_.number(), ready).status == 200;
  });
}

VictoriaMetrics::VictoriaMetrics() {
  Start({"victoria-metrics", "-storageDataPath=" + (files_ / "data"), "-httpListenAddr=" + address(),
         "-search.latencyOffset=0s", "-search.disableCache"},
        "/health");
}

Prometheus::Prometheus(const PrometheusOptions& options) {
  Strings command = {"prometheus",
                     "--config.file=" + files_.Write("prometheus.yaml", Configuration(options)),
                     "--storage.tsdb.path=" + (files_ / "data"),
                     "--web.listen-address=" + port_.address(),
                     "--log.level=warn",
                     "--rules.alert.resend-delay=1s"};
  command.insert(command.end(), options.flags.begin(), options.flags.end());
  Start(command, "/-/ready");
}

Prometheus::~Prometheus() {
  if (testing::Test::HasFailure() || std::uncaught_exceptions() > 0) {
    std::cerr << "Prometheus's log:\n"
              << process_->Stderr() << "\nand its targets:\n"
              << Get(port_.number(), "/api/v1/targets").body << '\n';
  }
}

std::string QueryServer::Api(const std::string& path, const Labels& parameters) const {
  std::string target = "/api/v1/" + path + "?";
  for (const auto& [name, value] : parameters) target += PercentEncoded(name) + "=" + PercentEncoded(value) + "&";
  const HttpReply reply = Get(port_.number(), target);
  if (reply.status != 200) throw std::runtime_error(path + " " + json(parameters).dump() + " got: " + reply.body);
  return json::parse(reply.body).at("data").dump();
}

std::vector<Series> QueryServer::Query(const std::string& expression, const std::string& time) const {
  const json data = json::parse(Api("query", {{"query", expression}, {"time", time}}));
  std::vector<Series> result;
  for (const json& sample : data.at("result")) {
    auto labels = sample.at("metric").get<Labels>();
    const auto name = labels.extract("__name__");
    result.push_back({name ? name.mapped() : "", labels, std::stod(sample.at("value").at(1).get<std::string>())});
  }
  return result;
}

std::vector<Series> QueryServer::QueryUntil(const std::string& expression) const {
  std::vector<Series> result;
  WaitUntil(expression, [&] {
    result = Query(expression);
    return !result.empty();
  });
  return result;
}

std::string Prometheus::ScrapeErrors() const {
  const json data = json::parse(Api("targets"));
  std::string errors;
  for (const json& target : data.at("activeTargets")) {
    const auto error = target.at("lastError").get<std::string>();
    if (!error.empty()) errors += error + "\n";
  }
  return errors;
}

}  // namespace jvm_exporter::test
