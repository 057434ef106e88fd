#include "hooks/process/container_source.h"
#include "hooks/process/cpu_roles.h"
#include "hooks/process/machine_source.h"
#include "hooks/process/process_source.h"
#include "hooks/source_spec.h"
#include "metrics/jvm_metrics.h"

namespace jvm_exporter {
namespace {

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

}  // namespace

std::vector<SourceSpec> ProcessSources() {
  return {
      {"process", "CPU time, memory, threads and descriptors of the process.", Runs::kAtScrape, Make<ProcessSource>},
      {"machine", "The machine's processors, CPU time, load and memory.", Runs::kAtScrape, Make<MachineSource>},
      {"container",
       "Limits and usage of cgroups, and thresholds on the role container; every second with such a threshold, else "
       "every 5 s.",
       Runs::kSampled, MakeContainer},
      {"cpu_roles", "CPU time by the role of a thread, on HotSpot; every second.", Runs::kSampled, MakeCpuRoles},
  };
}

}  // namespace jvm_exporter
