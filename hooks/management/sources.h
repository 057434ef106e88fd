#pragma once

#include <memory>
#include <vector>

#include "hooks/source/source_spec.h"

namespace jvm_exporter {

/// What every JVM has, from PerfData where that will do and otherwise from the MXBeans. The rest rely on these to have
/// found out how the heap is collected, so they are started first.
std::vector<SourceSpec> CoreSources();
std::vector<SourceSpec> ManagementSources();

// Each is the maker of a line in sources.cc, and is defined in the file of its name.
std::unique_ptr<Source> MakeAllocationSource(const JvmContext& context);
std::unique_ptr<Source> MakeBufferPools(const JvmContext& context);
std::unique_ptr<Source> MakeCollectionSource(const JvmContext& context);
std::unique_ptr<Source> MakeDeadlocks(const JvmContext& context);
std::unique_ptr<Source> MakeFinalization(const JvmContext& context);
std::unique_ptr<Source> MakeMemorySource(const JvmContext& context);
std::unique_ptr<Source> MakeModules(const JvmContext& context);
std::unique_ptr<Source> MakePlatform(const JvmContext& context);
std::unique_ptr<Source> MakeRuntimeInfoSource(const JvmContext& context);
std::unique_ptr<Source> MakeSystemProperties(const JvmContext& context);
std::unique_ptr<Source> MakeThreadCounts(const JvmContext& context);
std::unique_ptr<Source> MakeThreadGroups(const JvmContext& context);
std::unique_ptr<Source> MakeThreadStates(const JvmContext& context);
std::unique_ptr<Source> MakeVirtualThreads(const JvmContext& context);

// In count_sources.cc, for a JVM without PerfData.
std::unique_ptr<Source> MakeBeanClassCounts(const JvmContext& context);
std::unique_ptr<Source> MakeBeanCompilationTime(const JvmContext& context);
std::unique_ptr<Source> MakeBeanThreadCounts(const JvmContext& context);

}  // namespace jvm_exporter
