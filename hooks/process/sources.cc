#include "hooks/process/process_source.h"
#include "hooks/source_spec.h"

namespace jvm_exporter {
namespace {

template <typename T>
std::unique_ptr<Source> Make(const SourceContext& /*context*/) {
  return std::make_unique<T>();
}

}  // namespace

std::vector<SourceSpec> ProcessSources() {
  return {
      {"process", "CPU time, memory, threads and descriptors of the process.", Runs::kAtScrape, Make<ProcessSource>},
  };
}

}  // namespace jvm_exporter
