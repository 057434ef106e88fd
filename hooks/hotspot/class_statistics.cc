// The two sources that take a safepoint.

#include "hooks/hotspot/diagnostic_commands.h"
#include "hooks/hotspot/diagnostic_text.h"
#include "hooks/hotspot/sources.h"
#include "hooks/hotspot/struggle.h"
#include "metrics/jvm/jvm_metrics.h"

namespace jvm_exporter {
namespace {

std::unique_ptr<Source> FromCommand(const JvmContext& context, const char* command,
                                    void (*add)(std::string_view, std::size_t, Snapshot&)) {
  const DiagnosticCommands commands(context);
  const auto top = static_cast<std::size_t>(context.settings.Get<std::int64_t>("top"));
  StruggleCheck check(context.metrics.heap());
  const auto read = [=](Snapshot& out) mutable {
    check.RequireHealthy();
    add(commands.Run(command), top, out);
  };
  const auto period = context.settings.Get<std::chrono::seconds>("period");
  return std::make_unique<FunctionSource>(read, period, period);
}

}  // namespace

std::unique_ptr<Source> MakeClassLoaders(const JvmContext& context) {
  return FromCommand(context, "VM.classloader_stats", AddClassLoaders);
}

std::unique_ptr<Source> MakeClassHistogram(const JvmContext& context) {
  // Without -all it would force a full collection first.
  return FromCommand(context, "GC.class_histogram -all", AddClassHistogram);
}

}  // namespace jvm_exporter
