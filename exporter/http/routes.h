#pragma once

#include <optional>

#include "exporter/format/gzip.h"
#include "exporter/http/basic_auth.h"
#include "exporter/http/message.h"
#include "exporter/http/subject.h"
#include "exporter/http/web_config.h"

namespace jvm_exporter {

/// Decides the answer to each request. It knows nothing of sockets. Thread-safe.
class Routes {
 public:
  /// Both must outlive it.
  Routes(const WebConfig& config, const Subject& subject);

  /// HEAD gets the same response as GET, body included.
  Response Answer(const Request& request);

 private:
  std::optional<Response> Refusal(const Request& request);
  [[nodiscard]] Response Get(const Request& request) const;
  [[nodiscard]] Response Metrics(const Request& request) const;
  [[nodiscard]] Response Events(const Request& request) const;
  [[nodiscard]] Response Ready() const;

  const WebConfig& config_;
  const Subject& subject_;
  BasicAuth basic_auth_;
  Gzip gzip_;
};

}  // namespace jvm_exporter
