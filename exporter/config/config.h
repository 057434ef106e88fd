#pragma once

#include <optional>
#include <string>
#include <vector>

#include "exporter/config/push_config.h"
#include "exporter/config/web_config.h"
#include "hooks/host/host_options.h"
#include "hooks/rules/mbean_options.h"
#include "hooks/source/source_options.h"
#include "metrics/heap/threshold_spec.h"

namespace jvm_exporter {

/// The effective configuration. Schema::Defaults gives that of an empty file.
struct Config {
  WebConfig web;
  std::vector<ThresholdSpec> thresholds = DefaultThresholds();
  std::vector<ThresholdSpec> extra_thresholds;
  AllSourceSettings sources;
  HostOptions host;
  std::optional<std::string> state_dir;
  std::optional<PushConfig> push{};
  MBeanOptions mbeans;
  /// About what in the file has no effect.
  std::vector<std::string> warnings;

  [[nodiscard]] std::vector<ThresholdSpec> AllThresholds() const {
    std::vector<ThresholdSpec> all = thresholds;
    all.insert(all.end(), extra_thresholds.begin(), extra_thresholds.end());
    return all;
  }

  bool operator==(const Config&) const = default;
};

}  // namespace jvm_exporter
