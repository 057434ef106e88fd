#pragma once

#include <vector>

#include "hooks/source/source_spec.h"

namespace jvm_exporter {

std::vector<SourceSpec> OpenJ9Sources();

}  // namespace jvm_exporter
