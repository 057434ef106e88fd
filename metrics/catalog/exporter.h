#pragma once

#include <array>

#include "metrics/model/family.h"
#include "metrics/model/feed_health.h"

namespace jvm_exporter::family {

inline constexpr Family kBuildInfo{"jvm_exporter_build_info", Type::kInfo, {"version"}, "The version of the exporter."};
inline constexpr Family kReloadSuccessful{"jvm_exporter_config_last_reload_successful",
                                          Type::kGauge,
                                          {},
                                          "1 if all of the configuration file is in force; absent without a file."};
inline constexpr Family kReloadTime{"jvm_exporter_config_last_reload_success_timestamp_seconds",
                                    Type::kGauge,
                                    {},
                                    "Unix time at which the file last came into force in full."};
inline constexpr Family kPushes{
    "jvm_exporter_pushes_total", Type::kCounter, {}, "With `push`, those that were accepted."};
inline constexpr Family kPushFailures{"jvm_exporter_push_failures_total",
                                      Type::kCounter,
                                      {"reason"},
                                      "Attempts to push that failed: unreachable, timeout or refused."};

inline constexpr std::array kExporterFamilies = {&kBuildInfo,        &kSourceSuccess, &kSourceAge, &kSourceFailure,
                                                 &kReloadSuccessful, &kReloadTime,    &kPushes,    &kPushFailures};

}  // namespace jvm_exporter::family
