#include "hooks/management/sources.h"

#include "hooks/hotspot/perf_heap.h"
#include "hooks/hotspot/perf_metrics.h"
#include "hooks/hotspot/sources.h"
#include "hooks/jvm/jni.h"
#include "hooks/management/thread_grouping.h"
#include "hooks/openj9/extensions.h"
#include "hooks/process/allow_list.h"

namespace jvm_exporter {
namespace {

using enum Needs;

template <void (*kAdd)(const PerfData&, Snapshot&)>
std::unique_ptr<Source> IfPerfData(const SourceContext& context) {
  if (context.hotspot == nullptr || context.hotspot->perf() == nullptr) return nullptr;
  return FromPerfData<kAdd>(context);
}

/// OpenJ9 stops every thread in order to list them.
template <Way::JvmMaker kMake>
std::unique_ptr<Source> OnOpenJ9OnlyIfAsked(const JvmContext& context) {
  return IsOpenJ9(context.jni.jvmti()) && !context.settings.asked_for ? nullptr : kMake(context);
}

}  // namespace

std::vector<SourceSpec> CoreSources() {
  return {
      {.name = "classes",
       .summary = "Classes loaded and unloaded.",
       .way = {kAGlance, IfPerfData<AddClassCounts>},
       .otherwise = {kJvm, MakeBeanClassCounts}},
      {.name = "threads",
       .summary = "Threads live, daemon, peak and started.",
       .way = {kAGlance, IfPerfData<AddThreadCounts>},
       .otherwise = {kJvm, MakeBeanThreadCounts}},
      {.name = "compilation",
       .summary = "Time spent compiling.",
       .way = {kAGlance, IfPerfData<AddCompilationTime>},
       .otherwise = {kJvm, MakeBeanCompilationTime}},
      {"safepoints", "Safepoints and their time.", {kAGlance, FromPerfData<AddSafepoints>}},
      // Before "memory", whose probes would start the model on a count of its own that this one might undercut.
      {"allocation", "The JVM's own count of allocated bytes.", {kJvm, MakeAllocationSource}},
      {.name = "memory",
       .summary = "The memory pools. Thresholds on them need it.",
       .way = {kJavaHeap, MakeMemorySource},
       .otherwise = {kJvm, MakePerfMemorySource}},
      {.name = "gc_collections",
       .summary = "Collections as the JVM counts them. `collection_usage` needs it on CMS, ZGC and Shenandoah.",
       .way = {kJvm, MakeCollectionSource},
       .otherwise = {kAGlance, FromPerfData<AddCollectionCounts>}},
      {"runtime", "The runtime's name, vendor and version.", {kJavaHeap, MakeRuntimeInfoSource}},
  };
}

std::vector<SourceSpec> ManagementSources() {
  return {
      {"buffer_pools", "Direct and mapped buffers, and thresholds on the role direct.", {kJvm, MakeBufferPools}},
      {"finalization", "Objects pending finalization.", {kJvm, MakeFinalization}},
      {.name = "thread_states",
       .summary = "Threads by state. The period is a second, and one more for each 1,000 threads.",
       .way = {kJvm, OnOpenJ9OnlyIfAsked<MakeThreadStates>},
       .stops_openj9 = true},
      {.name = "deadlocks",
       .summary = "Deadlocked threads, with a period of at least a second for each 200 threads. Only confirming a "
                  "cycle takes a safepoint.",
       .way = {kJvm, OnOpenJ9OnlyIfAsked<MakeDeadlocks>},
       .options = {PeriodOption(5)},
       .stops_openj9 = true},
      {"platform",
       "The JVM's name and version, the operating system, and the processors that the JVM may use.",
       {kJvm, MakePlatform}},
      {"virtual_threads",
       "The virtual-thread scheduler, once the application has started it.",
       {kJvm, MakeVirtualThreads}},
      {.name = "thread_counts",
       .summary = "Threads by the leading word of their name: the 19 largest groups, and `other`. Naming "
                  "`thread_groups` switches it off.",
       .way = {kJvm, OnOpenJ9OnlyIfAsked<MakeThreadCounts>},
       .stops_openj9 = true,
       .stands_in_for = "thread_groups"},
      {"thread_groups",
       "CPU time and allocation of threads, grouped by the first of `patterns` (shell wildcards) that a name matches, "
       "else by the name without its numbers. A reading takes a system call and 24 bytes of heap for each thread.",
       {kJavaHeap, MakeThreadGroups},
       false,
       {{"patterns", std::vector<std::string>{}, 0, 100, CheckThreadPattern},
        {"max_groups", std::int64_t{50}, 0, 1000},
        PeriodOption(10)}},
      {"system_properties",
       "The system properties in `names`, each cut to 512 bytes.",
       {kJavaHeap, MakeSystemProperties},
       false,
       {AllowedNames(), PeriodOption(60)}},
      {"modules",
       "The modules of the boot layer, on JDK 9 and later; read once.",
       {kJavaHeap, MakeModules},
       false,
       {MaxSeriesOption()}},
  };
}

}  // namespace jvm_exporter
