#pragma once

#include "metrics/jvm_metrics.h"

namespace jvm_exporter {

/// To be called once each source has had its first turn. Warns in one line of all those that are failing, and in one
/// each of the user's thresholds that are not in force. Says nothing if all is well.
void WarnOfStartUpTrouble(const JvmMetrics& metrics);

}  // namespace jvm_exporter
