#pragma once

#include <memory>
#include <vector>

#include "hooks/source/source_spec.h"

namespace jvm_exporter {

std::vector<SourceSpec> ProcessSources();

std::unique_ptr<Source> MakeNativeLibraries(const SourceContext& context);

}  // namespace jvm_exporter
