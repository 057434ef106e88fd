#pragma once

// The makers of the sources that hooks/sources.cc lists; see SourceSpec::make.

#include <memory>

#include "hooks/source_spec.h"

namespace jvm_exporter {

std::unique_ptr<Source> MakeAllocationSource(const SourceContext& context);
std::unique_ptr<Source> MakeCollectionSource(const SourceContext& context);
std::unique_ptr<Source> MakeMemorySource(const SourceContext& context);
std::unique_ptr<Source> MakePerfMemorySource(const SourceContext& context);
std::unique_ptr<Source> MakeRuntimeInfoSource(const SourceContext& context);

// From the MXBeans, for a JVM without PerfData.
std::unique_ptr<Source> MakeBeanClassCounts(const SourceContext& context);
std::unique_ptr<Source> MakeBeanCompilationTime(const SourceContext& context);
std::unique_ptr<Source> MakeBeanThreadCounts(const SourceContext& context);

}  // namespace jvm_exporter
