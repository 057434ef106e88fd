#include "hooks/openj9/sources.h"

#include "hooks/jvm/beans.h"
#include "hooks/openj9/compile_hooks.h"
#include "hooks/openj9/extensions.h"
#include "hooks/openj9/gc_threads.h"
#include "hooks/openj9/memory_categories.h"
#include "hooks/openj9/old_pool_source.h"
#include "hooks/openj9/verbose_gc_source.h"

namespace jvm_exporter {
namespace {

bool HasOpenJ9Beans(const JvmContext& context) { return IsOpenJ9(context.jni.jvmti()) && context.beans.Available(); }

}  // namespace

std::vector<SourceSpec> OpenJ9Sources() {
  using Context = const JvmContext&;
  using enum Needs;
  return {
      {.name = kVerboseGcSource,
       .summary = "OpenJ9: pauses, collections, phases and pool levels, from its verbose GC stream.",
       .way = {kJvm, [](Context c) { return MakeVerboseGcSource(c.jni.jvmti(), c.metrics); }},
       .needs_restart = true},
      {"openj9_old_pool",
       "OpenJ9: `collection_usage` of the old pool under the balanced and metronome policies.",
       {kJvm, [](Context c) { return HasOpenJ9Beans(c) ? MakeOldPoolSource(c) : nullptr; }}},
      {"openj9_gc_threads",
       "OpenJ9: the CPU time and number of GC threads.",
       {kJvm, [](Context c) { return HasOpenJ9Beans(c) ? ReadGcThreads(c.jni, c.beans.Get("Memory")) : nullptr; }}},
      {.name = kCompileHooksSource,
       .summary = "OpenJ9: compile time, from its compile start and end events.",
       .way = {kAGlance, [](Context c) { return HookCompilations(c.jni.jvmti()); }},
       .needs_restart = true},
      {"openj9_native_memory",
       "OpenJ9: native memory by category.",
       {kJvm, [](Context c) { return ReadMemoryCategories(c.jni.jvmti()); }}},
  };
}

}  // namespace jvm_exporter
