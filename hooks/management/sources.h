#pragma once

#include <memory>
#include <string>

#include "hooks/source_spec.h"

namespace jvm_exporter {

// Each is the `make` of a line in sources.cc, and is defined in the file of its name.
std::unique_ptr<Source> MakeBufferPools(const SourceContext& context);
std::unique_ptr<Source> MakeDeadlocks(const SourceContext& context);
std::unique_ptr<Source> MakeFinalization(const SourceContext& context);
std::unique_ptr<Source> MakeModules(const SourceContext& context);
std::unique_ptr<Source> MakeNativeLibraries(const SourceContext& context);
std::unique_ptr<Source> MakePlatform(const SourceContext& context);
std::unique_ptr<Source> MakeThreadGroups(const SourceContext& context);
std::unique_ptr<Source> MakeThreadStates(const SourceContext& context);
std::unique_ptr<Source> MakeVirtualThreads(const SourceContext& context);

// In allow_lists.cc.
std::unique_ptr<Source> MakeEnvironment(const SourceContext& context);
std::unique_ptr<Source> MakeSystemProperties(const SourceContext& context);
void CheckAllowedName(const std::string& name);

}  // namespace jvm_exporter
