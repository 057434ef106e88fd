#pragma once

#include <string>
#include <vector>

#include "exporter/config/config.h"

namespace jvm_exporter {

/// One sentence for each of the user's thresholds that can never count a crossing, whatever the JVM and its flags.
std::vector<std::string> UntestableThresholds(const Config& config);

}  // namespace jvm_exporter
