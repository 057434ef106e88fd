#include "hooks/hotspot/sources.h"

#include "hooks/hotspot/perf_source.h"
#include "hooks/hotspot/perf_statistics.h"

namespace jvm_exporter {
namespace {

template <std::unique_ptr<Source> (*kMake)(const SourceContext&)>
std::unique_ptr<Source> OnHotSpot(const SourceContext& context) {
  return context.hotspot != nullptr ? kMake(context) : nullptr;
}

template <PerfSource::Add kAdd>
std::unique_ptr<Source> FromPerfData(const SourceContext& context) {
  return context.hotspot != nullptr ? std::make_unique<PerfSource>(context.hotspot->RequirePerf(), kAdd) : nullptr;
}

OptionSpec Period(int seconds) { return {"period", std::chrono::seconds(seconds), 1, 86400}; }

}  // namespace

std::vector<SourceSpec> HotSpotSources() {
  const OptionSpec top{"top", std::int64_t{20}, 1, 500};
  const OptionSpec names{"names", std::vector<std::string>{}, 0, 100, CheckFlagName};
  return {
      {"gc_config", "The settings of the collector and the heap; read once.", Runs::kSampled, OnHotSpot<MakeGcConfig>},
      {"gc_work", "TLAB statistics and the tenuring threshold, as of the last collection.", Runs::kAtScrape,
       FromPerfData<AddGcWork>},
      {"gc_regions", "G1's regions by type.", Runs::kAtScrape, OnHotSpot<MakeGcRegions>},
      {"compiler_config", "The settings of the compilers and the code cache; read once.", Runs::kSampled,
       OnHotSpot<MakeCompilerConfig>},
      {"compiler", "Compilations, bailouts and code produced.", Runs::kAtScrape, FromPerfData<AddCompilerStatistics>},
      {"monitors", "Contention for monitors, on the JDKs that count it (8 to 21).", Runs::kAtScrape,
       FromPerfData<AddMonitorStatistics>},
      {"code_cache",
       "Code heaps, their entries, and whether the compilers still run; not on JDK 8 or Epsilon. A reading takes 0.7 "
       "KB of heap.",
       Runs::kSampledOnHeap,
       OnHotSpot<MakeCodeCache>,
       true,
       {Period(10)}},
      {"native_memory",
       "Native memory by category, under -XX:NativeMemoryTracking. A reading takes 5 KB of heap; the period grows if "
       "readings would take over 0.05% of a core.",
       Runs::kSampledOnHeap,
       OnHotSpot<MakeNativeMemory>,
       true,
       {Period(15)}},
      {"class_loaders",
       "Loaders, classes and Metaspace for the `top` types of class loader. A reading takes a safepoint, and up to 300 "
       "bytes of heap for each loader; a struggling JVM is skipped.",
       Runs::kSampledOnHeap,
       OnHotSpot<MakeClassLoaders>,
       false,
       {top, Period(300)}},
      {"class_histogram",
       "The `top` classes by instances and by bytes. A reading stops the JVM while it walks the whole heap, and takes "
       "up to 200 bytes of it for each class; a struggling JVM is skipped.",
       Runs::kSampledOnHeap,
       OnHotSpot<MakeClassHistogram>,
       false,
       {top, Period(900)}},
      {"vm_flags",
       "The -XX flags in `names`. One whose value is a string is read once, and cut to 512 bytes.",
       Runs::kAtScrape,
       OnHotSpot<MakeChosenFlags>,
       false,
       {names}},
  };
}

}  // namespace jvm_exporter
