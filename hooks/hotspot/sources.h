#pragma once

#include <memory>
#include <string>
#include <vector>

#include "hooks/hotspot/hotspot.h"
#include "hooks/source/function_source.h"
#include "hooks/source/source_spec.h"

namespace jvm_exporter {

std::vector<SourceSpec> HotSpotSources();

/// The maker of a source that is one function of PerfData. It fails on a HotSpot that has none.
template <void (*kAdd)(const PerfData&, Snapshot&)>
std::unique_ptr<Source> FromPerfData(const SourceContext& context) {
  if (context.hotspot == nullptr) return nullptr;
  return SourceOf([&perf = context.hotspot->RequirePerf()](Snapshot& out) { kAdd(perf, out); });
}

std::unique_ptr<Source> MakePerfMemorySource(const JvmContext& context);

// What sources.cc lists. Each is called only on HotSpot.
std::unique_ptr<Source> MakeGcConfig(const SourceContext& context);
std::unique_ptr<Source> MakeGcRegions(const SourceContext& context);
std::unique_ptr<Source> MakeCompilerConfig(const SourceContext& context);
std::unique_ptr<Source> MakeChosenFlags(const SourceContext& context);
std::unique_ptr<Source> MakeCodeCache(const JvmContext& context);
std::unique_ptr<Source> MakeNativeMemory(const JvmContext& context);
std::unique_ptr<Source> MakeClassLoaders(const JvmContext& context);
std::unique_ptr<Source> MakeClassHistogram(const JvmContext& context);

/// Throws std::invalid_argument unless `name` could be that of a flag.
void CheckFlagName(const std::string& name);

}  // namespace jvm_exporter
