#include "hooks/management/sources.h"

#include "hooks/management/thread_grouping.h"

namespace jvm_exporter {

std::vector<SourceSpec> ManagementSources() {
  const OptionSpec names{"names", std::vector<std::string>{}, 0, 100, CheckAllowedName};
  const OptionSpec max_series{"max_series", std::int64_t{200}, 1, 2000};
  const auto period = [](int seconds) { return OptionSpec{"period", std::chrono::seconds(seconds), 1, 86400}; };
  return {
      {"buffer_pools", "Direct and mapped buffers, and thresholds on the role direct.", Runs::kSampled,
       MakeBufferPools},
      {"finalization", "Objects pending finalization.", Runs::kSampled, MakeFinalization},
      {"thread_states", "Threads by state; every second, and a second later for each 1,000 threads.", Runs::kSampled,
       MakeThreadStates},
      {"deadlocks",
       "Deadlocked threads. The period is at least a second for each 200 threads. Takes a safepoint only to confirm a "
       "cycle.",
       Runs::kSampled,
       MakeDeadlocks,
       true,
       {period(5)}},
      {"platform", "The JVM's name and version, the operating system, and the processors that the JVM may use.",
       Runs::kSampled, MakePlatform},
      {"virtual_threads", "The virtual-thread scheduler, once the application has started it.", Runs::kSampled,
       MakeVirtualThreads},
      {"thread_groups",
       "CPU time and allocation of threads, grouped by the first of `patterns` (shell wildcards) that a name matches, "
       "else by the name without its numbers. A reading takes a system call and 24 bytes of heap for each thread.",
       Runs::kSampledOnHeap,
       MakeThreadGroups,
       false,
       {{"patterns", std::vector<std::string>{}, 0, 100, CheckThreadPattern},
        {"max_groups", std::int64_t{50}, 0, 1000},
        period(10)}},
      {"system_properties",
       "The system properties in `names`, each cut to 512 bytes.",
       Runs::kSampledOnHeap,
       MakeSystemProperties,
       false,
       {names, period(60)}},
      {"environment",
       "The environment variables in `names`, each cut to 512 bytes; read once.",
       Runs::kSampled,
       MakeEnvironment,
       false,
       {names}},
      {"modules",
       "The modules of the boot layer, on JDK 9 and later; read once.",
       Runs::kSampledOnHeap,
       MakeModules,
       false,
       {max_series}},
      {"native_libraries",
       "The shared libraries in the process.",
       Runs::kSampled,
       MakeNativeLibraries,
       false,
       {max_series, period(60)}},
  };
}

}  // namespace jvm_exporter
