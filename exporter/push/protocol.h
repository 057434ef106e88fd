#pragma once

#include <functional>
#include <string>

#include "exporter/config/push_config.h"
#include "exporter/format/encoder.h"
#include "exporter/http/client.h"
#include "metrics/incidents/run.h"

// All that differs between a Pushgateway and OTLP.

namespace jvm_exporter {

struct PushPlan {
  PushConfig config;
  RunIdentity run;
  bool native_histograms = false;
};

/// Gives all the series to an encoder, and returns its bytes.
using Encode = std::function<std::string(Encoder&)>;

HttpClient::Upload UploadOf(const PushPlan& plan, const Encode& encode);

/// Whether a push that got this status is to be tried again before its next turn.
bool IsWorthRetrying(PushProtocol protocol, int status);

}  // namespace jvm_exporter
