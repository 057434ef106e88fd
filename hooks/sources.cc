#include "hooks/core_sources.h"
#include "hooks/hotspot/hotspot.h"
#include "hooks/hotspot/perf_heap.h"
#include "hooks/hotspot/perf_metrics.h"
#include "hooks/hotspot/perf_source.h"

namespace jvm_exporter {
namespace {

template <PerfSource::Add kAdd>
std::unique_ptr<Source> RequiringPerfData(const SourceContext& context) {
  return context.hotspot != nullptr ? std::make_unique<PerfSource>(context.hotspot->RequirePerf(), kAdd) : nullptr;
}

template <PerfSource::Add kAdd>
std::unique_ptr<Source> PreferringPerfData(const SourceContext& context) {
  return context.hotspot != nullptr && context.hotspot->perf() != nullptr ? RequiringPerfData<kAdd>(context) : nullptr;
}

}  // namespace

std::vector<SourceSpec> CoreSources() {
  return {
      {"hotspot", "All that is read from HotSpot's own memory. Without it the exporter uses JVMTI and MXBeans alone.",
       Runs::kHook},
      {"gc_pauses", "Every pause, with the pools at its start and end.", Runs::kHook},
      {"out_of_memory", "OutOfMemoryErrors by resource. While it is on, JDK 11 and later log each one to stdout.",
       Runs::kHook},
      {"stalls", "How long the JVM has been stopped, which `/-/ready` also uses.", Runs::kHook},
      {.name = "classes",
       .summary = "Classes loaded and unloaded.",
       .runs = Runs::kAtScrape,
       .make = PreferringPerfData<AddClassCounts>,
       .make_otherwise = MakeBeanClassCounts},
      {.name = "threads",
       .summary = "Threads live, daemon, peak and started.",
       .runs = Runs::kAtScrape,
       .make = PreferringPerfData<AddThreadCounts>,
       .make_otherwise = MakeBeanThreadCounts},
      {.name = "compilation",
       .summary = "Time spent compiling.",
       .runs = Runs::kAtScrape,
       .make = PreferringPerfData<AddCompilationTime>,
       .make_otherwise = MakeBeanCompilationTime},
      {"safepoints", "Safepoints and their time.", Runs::kAtScrape, RequiringPerfData<AddSafepoints>},
      // Before "memory", whose probes would start the model on a count of its own that this one might undercut.
      {"allocation", "The JVM's own count of allocated bytes.", Runs::kSampled, MakeAllocationSource},
      {.name = "memory",
       .summary = "The memory pools. Thresholds on them need it.",
       .runs = Runs::kSampledOnHeap,
       .make = MakeMemorySource,
       .make_otherwise = MakePerfMemorySource},
      {.name = "gc_collections",
       .summary = "Collections as the JVM counts them. `collection_usage` needs it on CMS, ZGC and Shenandoah.",
       .runs = Runs::kSampled,
       .make = MakeCollectionSource,
       .make_otherwise = RequiringPerfData<AddCollectionCounts>},
      {"runtime", "The runtime's name, vendor and version.", Runs::kSampledOnHeap, MakeRuntimeInfoSource},
  };
}

}  // namespace jvm_exporter
