#include "hooks/hotspot/sources.h"

#include "hooks/hotspot/perf_statistics.h"

namespace jvm_exporter {
namespace {

using enum Needs;

template <auto kMake, typename Context>
std::unique_ptr<Source> IfHotSpot(const Context& context) {
  return context.hotspot != nullptr ? kMake(context) : nullptr;
}

template <Way::Maker kMake>
constexpr Way::Maker kFromMemory = IfHotSpot<kMake, SourceContext>;

template <Way::JvmMaker kMake>
constexpr Way::JvmMaker kFromCommand = IfHotSpot<kMake, JvmContext>;

}  // namespace

std::vector<SourceSpec> HotSpotSources() {
  const OptionSpec top{"top", std::int64_t{20}, 1, 500};
  return {
      {"gc_config", "The settings of the collector and the heap; read once.", {kKernel, kFromMemory<MakeGcConfig>}},
      {"gc_work",
       "TLAB statistics and the tenuring threshold, as of the last collection.",
       {kAGlance, FromPerfData<AddGcWork>}},
      {"gc_regions", "G1's regions by type.", {kAGlance, kFromMemory<MakeGcRegions>}},
      {"compiler_config",
       "The settings of the compilers and the code cache; read once.",
       {kKernel, kFromMemory<MakeCompilerConfig>}},
      {"compiler", "Compilations, bailouts and code produced.", {kAGlance, FromPerfData<AddCompilerStatistics>}},
      {"monitors",
       "Contention for monitors, on the JDKs that count it (8 to 21).",
       {kAGlance, FromPerfData<AddMonitorStatistics>}},
      {"code_cache",
       "Code heaps, their entries, and whether the compilers still run; not on JDK 8 or Epsilon. A reading takes 0.7 "
       "KB of heap.",
       {kJavaHeap, kFromCommand<MakeCodeCache>},
       true,
       {PeriodOption(10)}},
      {"native_memory",
       "Native memory by category, under -XX:NativeMemoryTracking. A reading takes 5 KB of heap; the period grows if "
       "readings would take over 0.05% of a core.",
       {kJavaHeap, kFromCommand<MakeNativeMemory>},
       true,
       {PeriodOption(15)}},
      {"class_loaders",
       "Loaders, classes and Metaspace for the `top` types of class loader. A reading takes a safepoint, and up to 300 "
       "bytes of heap for each loader; a struggling JVM is skipped.",
       {kJavaHeap, kFromCommand<MakeClassLoaders>},
       false,
       {top, PeriodOption(300)}},
      {"class_histogram",
       "The `top` classes by instances and by bytes. A reading stops the JVM while it walks the whole heap, and takes "
       "up to 200 bytes of it for each class; a struggling JVM is skipped.",
       {kJavaHeap, kFromCommand<MakeClassHistogram>},
       false,
       {top, PeriodOption(900)}},
      {"vm_flags",
       "The -XX flags in `names`. One whose value is a string is read once, and cut to 512 bytes.",
       {kAGlance, kFromMemory<MakeChosenFlags>},
       false,
       {NamesOption(CheckFlagName)}},
  };
}

}  // namespace jvm_exporter
