#pragma once

#include <string>
#include <vector>

#include "metrics/heap/heap_model.h"

namespace jvm_exporter {

/// One sentence for each of the user's thresholds that is not in force on any pool, with the reason.
std::vector<std::string> ThresholdWarnings(const HeapModel& heap);

}  // namespace jvm_exporter
