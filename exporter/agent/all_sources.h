#pragma once

#include <vector>

#include "hooks/source/source_spec.h"

namespace jvm_exporter {

/// Every source, in the order in which each lane starts its own.
std::vector<SourceSpec> AllSources();

}  // namespace jvm_exporter
