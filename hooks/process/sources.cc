#include "hooks/process/sources.h"

#include <cstdlib>

#include "hooks/process/allow_list.h"
#include "hooks/process/container_source.h"
#include "hooks/process/cpu_roles.h"
#include "hooks/process/machine_source.h"
#include "hooks/process/process_source.h"
#include "metrics/catalog/management.h"
#include "metrics/jvm/jvm_metrics.h"

namespace jvm_exporter {
namespace {

using enum Needs;

template <typename T>
std::unique_ptr<Source> Make(const SourceContext& /*context*/) {
  return std::make_unique<T>();
}

std::unique_ptr<Source> MakeContainer(const SourceContext& context) {
  return std::make_unique<ContainerSource>(context.metrics.heap());
}

std::unique_ptr<Source> MakeCpuRoles(const SourceContext& context) {
  return context.hotspot != nullptr ? std::make_unique<CpuRoles>() : nullptr;
}

std::unique_ptr<Source> MakeEnvironment(const SourceContext& context) {
  return MakeAllowList(family::kEnvironmentVariableInfo, context.settings, Source::kOnce, [](const char* name) {
    const char* value = std::getenv(name);
    return value != nullptr ? std::optional<std::string>(value) : std::nullopt;
  });
}

}  // namespace

std::vector<SourceSpec> ProcessSources() {
  return {
      {"process", "CPU time, memory, threads and descriptors of the process.", {kAGlance, Make<ProcessSource>}},
      {"machine", "The machine's processors, CPU time, load and memory.", {kAGlance, Make<MachineSource>}},
      {"container", "Limits and usage of cgroups, and thresholds on the role container.", {kKernel, MakeContainer}},
      {"cpu_roles", "CPU time by the role of a thread, on HotSpot.", {kKernel, MakeCpuRoles}},
      {"environment",
       "The environment variables in `names`, each cut to 512 bytes; read once.",
       {kKernel, MakeEnvironment},
       false,
       {AllowedNames()}},
      {"native_libraries",
       "The shared libraries in the process.",
       {kKernel, MakeNativeLibraries},
       false,
       {MaxSeriesOption(), PeriodOption(60)}},
  };
}

}  // namespace jvm_exporter
