#pragma once

#include "metrics/model/family.h"

// What each Feed says of its source. The catalog lists these with the rest.

namespace jvm_exporter::family {

inline constexpr Family kSourceSuccess{
    "jvm_exporter_collector_success", Type::kGauge, {"collector"}, "1 if the last reading of the source succeeded."};
inline constexpr Family kSourceAge{"jvm_exporter_collector_age_seconds",
                                   Type::kGauge,
                                   {"collector"},
                                   "Age of the last good reading; 0 for what cannot grow stale."};
inline constexpr Family kSourceFailure{"jvm_exporter_collector_failure_info",
                                       Type::kInfo,
                                       {"collector", "reason"},
                                       "Why a source is failing; absent while it works."};

}  // namespace jvm_exporter::family
