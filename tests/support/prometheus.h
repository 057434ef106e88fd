#pragma once

#include <optional>
#include <string>
#include <vector>

#include "tests/support/http_client.h"
#include "tests/support/process.h"
#include "tests/support/scrape.h"

namespace jvm_exporter::test {

struct PrometheusOptions {
  /// The host:port of each target of the job `jvm`.
  Strings targets{};
  /// More keys of that job, as unindented YAML, such as "scheme: https\ntls_config: {ca_file: ca.crt}".
  std::string scrape_config{};
  Strings rule_files{};
  /// The host:port of an Alertmanager; none if empty.
  std::string alertmanager{};
  /// Of scrapes, which is also their timeout, and of rules.
  std::string interval = "1s";
};

/// A real Prometheus on loopback. The constructor returns once it takes queries; its first scrape comes about 5 s
/// later.
class Prometheus {
 public:
  explicit Prometheus(const PrometheusOptions& options);
  ~Prometheus();
  Prometheus(const Prometheus&) = delete;
  Prometheus& operator=(const Prometheus&) = delete;

  /// The result of an instant query. Throws, with Prometheus's message, if the query is refused.
  [[nodiscard]] std::vector<Series> Query(const std::string& expression) const;
  /// Repeats a query until its result is not empty, and returns that.
  std::vector<Series> QueryUntil(const std::string& expression) const;

  /// Why the last scrape of each target failed, one a line; empty if none did.
  [[nodiscard]] std::string ScrapeErrors() const;

  /// The `data` member, as JSON text, of the answer to GET /api/v1/`path`. Throws unless it is a success.
  [[nodiscard]] std::string Api(const std::string& path, const Labels& parameters = {}) const;

 private:
  TempDir files_;
  ReservedPort port_;
  std::optional<Process> process_;
};

}  // namespace jvm_exporter::test
