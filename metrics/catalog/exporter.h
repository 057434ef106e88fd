#pragma once

#include <array>

#include "metrics/family.h"

namespace jvm_exporter::family {

inline constexpr Family kBuildInfo{"jvm_exporter_build_info", Type::kInfo, {"version"}, "The version of the exporter."};
inline constexpr Family kCollectorSuccess{
    "jvm_exporter_collector_success", Type::kGauge, {"collector"}, "1 if the last reading of the source succeeded."};
inline constexpr Family kCollectorAge{"jvm_exporter_collector_age_seconds",
                                      Type::kGauge,
                                      {"collector"},
                                      "Age of the last good reading; 0 for what cannot grow stale."};
inline constexpr Family kCollectorFailure{"jvm_exporter_collector_failure_info",
                                          Type::kInfo,
                                          {"collector", "reason"},
                                          "Why a source is failing; absent while it works."};

inline constexpr std::array kExporterFamilies = {&kBuildInfo, &kCollectorSuccess, &kCollectorAge, &kCollectorFailure};

}  // namespace jvm_exporter::family
