#pragma once

#include <array>

#include "metrics/model/family.h"

namespace jvm_exporter::family {

inline constexpr Family kMBeanFailures{
    "jvm_exporter_mbean_failures_total",
    Type::kCounter,
    {"reason"},
    "Times that a pass over the MBeans lost a bean or a sample: threw, hung, slow, rule, negative, clash or limit."};
inline constexpr Family kMBeanFailure{"jvm_exporter_mbean_failure_info",
                                      Type::kInfo,
                                      {"reason", "culprit"},
                                      "Up to 20 beans, rules or families that lost samples in the last pass."};
inline constexpr Family kJmxDuration{
    "jmx_scrape_duration_seconds", Type::kGauge, {}, "How long the last pass over the MBeans took."};
inline constexpr Family kJmxError{"jmx_scrape_error",
                                  Type::kGauge,
                                  {},
                                  "1 if the last pass failed, or lost samples to anything but a getter that threw."};
inline constexpr Family kJmxCached{"jmx_scrape_cached_beans",
                                   Type::kGauge,
                                   {},
                                   "Values whose match is remembered; 0 unless a rule has `cache: true`."};
inline constexpr Family kJmxBuildInfo{
    "jmx_exporter_build_info", Type::kInfo, {"name", "version"}, "The name and version of this exporter."};
inline constexpr Family kJmxReloads{
    "jmx_config_reload_success_total", Type::kCounter, {}, "Edits of the configuration file that were applied."};
inline constexpr Family kJmxFailedReloads{
    "jmx_config_reload_failure_total", Type::kCounter, {}, "Edits of the configuration file that were refused."};

inline constexpr std::array kMBeanFamilies = {&kMBeanFailures, &kMBeanFailure, &kJmxDuration, &kJmxError,
                                              &kJmxCached,     &kJmxBuildInfo, &kJmxReloads,  &kJmxFailedReloads};

}  // namespace jvm_exporter::family
