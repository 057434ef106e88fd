#include "hooks/management/beans.h"
#include "hooks/openj9/compile_hooks.h"
#include "hooks/openj9/extensions.h"
#include "hooks/openj9/gc_threads.h"
#include "hooks/openj9/memory_categories.h"
#include "hooks/openj9/verbose_gc_source.h"
#include "hooks/source_spec.h"

namespace jvm_exporter {
namespace {

std::unique_ptr<Source> MakeGcThreads(const SourceContext& context) {
  // On another JVM, looking for the methods would only raise errors.
  const bool openj9 = FindExtensionFunction(context.jni.jvmti(), kRegisterVerboseGcSubscriber) != nullptr;
  return openj9 && context.beans.Available() ? ReadGcThreads(context.jni, context.beans.Get("Memory")) : nullptr;
}

}  // namespace

std::vector<SourceSpec> OpenJ9Sources() {
  return {
      {kVerboseGcSource, "OpenJ9: pauses, collections, phases and pool levels, from its verbose GC stream.",
       Runs::kSampled,
       [](const SourceContext& context) { return SubscribeToVerboseGc(context.jni.jvmti(), context.metrics); }},
      {kCompileHooksSource, "OpenJ9: compile time, from its compile start and end events.", Runs::kAtScrape,
       [](const SourceContext& context) { return HookCompilations(context.jni.jvmti()); }},
      {"openj9_native_memory", "OpenJ9: native memory by category.", Runs::kSampled,
       [](const SourceContext& context) { return ReadMemoryCategories(context.jni.jvmti()); }},
      {"openj9_gc_threads", "OpenJ9: the CPU time and number of GC threads.", Runs::kSampled, MakeGcThreads},
  };
}

}  // namespace jvm_exporter
