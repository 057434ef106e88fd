#pragma once

#include <string>
#include <vector>

#include "metrics/jvm/jvm_metrics.h"

namespace jvm_exporter {

/// To be asked once each source has had its turn. One line for all those that are failing, and one for each of the
/// user's thresholds that is not in force; none if all is well.
std::vector<std::string> DescribeTrouble(const JvmMetrics& metrics);

}  // namespace jvm_exporter
