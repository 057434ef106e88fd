#pragma once

#include <chrono>
#include <string>
#include <vector>

#include "exporter/http/web_config.h"
#include "hooks/source_spec.h"
#include "metrics/threshold_spec.h"

namespace jvm_exporter {

/// What only `jvm_exporter host` reads. Every list holds shell patterns.
struct HostConfig {
  /// An empty list of what to include includes everything.
  std::vector<std::string> include_apps;
  std::vector<std::string> exclude_apps;
  std::vector<std::string> include_users;
  std::vector<std::string> exclude_users;
  /// Absolute.
  std::vector<std::string> verbose_gc_logs;
  std::chrono::milliseconds poll_interval{250};

  bool operator==(const HostConfig&) const = default;
};

/// The effective configuration. As constructed, it is that of an empty file.
struct Config {
  WebConfig web;
  std::vector<ThresholdSpec> thresholds = DefaultThresholds();
  AllSourceSettings collectors = DefaultSourceSettings();
  HostConfig host;

  bool operator==(const Config&) const = default;
};

}  // namespace jvm_exporter
