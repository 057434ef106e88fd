#pragma once

#include <vector>

#include "exporter/http/web_config.h"
#include "hooks/source_spec.h"
#include "metrics/threshold_spec.h"

namespace jvm_exporter {

/// The effective configuration. As constructed, it is that of an empty file.
struct Config {
  WebConfig web;
  std::vector<ThresholdSpec> thresholds = DefaultThresholds();
  AllSourceSettings collectors = DefaultSourceSettings();

  bool operator==(const Config&) const = default;
};

}  // namespace jvm_exporter
