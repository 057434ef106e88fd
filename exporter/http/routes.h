#pragma once

#include <optional>

#include "exporter/config/web_config.h"
#include "exporter/format/encoder.h"
#include "exporter/format/gzip.h"
#include "exporter/http/basic_auth.h"
#include "exporter/http/message.h"
#include "hooks/source/current.h"
#include "metrics/jvm/subject.h"

namespace jvm_exporter {

/// Decides the answer to each request. It knows nothing of sockets. Thread-safe.
class Routes final : private Scrapeable {
 public:
  /// `subject` must outlive it, and so must `own`, which if not null has more of the exporter's own series.
  Routes(const WebConfig& config, const Subject& subject, const Scrapeable* own);

  /// A request is answered under one configuration from start to end.
  void Configure(const WebConfig& config) { config_.Set(config); }

  /// HEAD gets the same response as GET, body included.
  Response Answer(const Request& request);

  /// What /metrics has, for a push.
  std::string Encode(Encoder& encoder) const;

 private:
  std::optional<Response> Refusal(const Request& request, const WebConfig& config);
  [[nodiscard]] Response Get(const Request& request, const WebConfig& config) const;
  [[nodiscard]] Response Metrics(const Request& request, const WebConfig& config) const;
  [[nodiscard]] Response Events(const Request& request) const;
  [[nodiscard]] Response Past(const Request& request) const;
  [[nodiscard]] Response Targets(const Request& request) const;
  [[nodiscard]] Response Rules(const Request& request) const;
  [[nodiscard]] Response Ready(const WebConfig& config) const;
  /// The series that belong to no JVM.
  void AddTo(Snapshot& out) const override;

  Current<WebConfig> config_;
  const Subject& subject_;
  const Scrapeable* own_;
  BasicAuth basic_auth_;
  Gzip gzip_;
};

}  // namespace jvm_exporter
