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
  /// The host:port of a server to write every sample to; none if empty.
  std::string remote_write{};
  /// A whole configuration, in place of all the above.
  std::string configuration{};
  Strings flags{};
};

/// A server of Prometheus's query API on loopback.
class QueryServer {
 public:
  /// The result of an instant query, now or at a Unix time. Throws, with the server's message, if it is refused.
  [[nodiscard]] std::vector<Series> Query(const std::string& expression, const std::string& time = "") const;
  /// Repeats a query until its result is not empty, and returns that.
  std::vector<Series> QueryUntil(const std::string& expression) const;

  /// The `data` member, as JSON text, of the answer to GET /api/v1/`path`. Throws unless it is a success.
  [[nodiscard]] std::string Api(const std::string& path, const Labels& parameters = {}) const;

  [[nodiscard]] std::string address() const { return port_.address(); }
  [[nodiscard]] std::uint16_t port() const { return port_.number(); }

 protected:
  /// Returns once it answers at `ready`.
  void Start(const Strings& command, const std::string& ready);

  TempDir files_;
  ReservedPort port_;
  std::optional<Process> process_;
};

/// A real VictoriaMetrics, for a Prometheus to write to.
class VictoriaMetrics : public QueryServer {
 public:
  VictoriaMetrics();
};

/// A real Prometheus. The constructor returns once it takes queries; its first scrape comes about 5 s
/// later.
class Prometheus : public QueryServer {
 public:
  explicit Prometheus(const PrometheusOptions& options);
  ~Prometheus();
  Prometheus(const Prometheus&) = delete;
  Prometheus& operator=(const Prometheus&) = delete;

  /// Why the last scrape of each target failed, one a line; empty if none did.
  [[nodiscard]] std::string ScrapeErrors() const;
};

}  // namespace jvm_exporter::test
