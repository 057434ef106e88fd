#include "hooks/hotspot/diagnostic_commands.h"
#include "hooks/hotspot/diagnostic_text.h"
#include "hooks/hotspot/sources.h"
#include "metrics/jvm/jvm_metrics.h"

namespace jvm_exporter {

std::unique_ptr<Source> MakeCodeCache(const JvmContext& context) {
  constexpr const char* kCommand = "Compiler.codecache";
  // Nobody asked for this source, so under Epsilon it stands down without a warning.
  if (context.metrics.heap().freeing() == Freeing::kNever) return nullptr;
  const DiagnosticCommands commands(context);
  if (!commands.Has(kCommand)) return nullptr;
  return SourceOf([commands](Snapshot& out) { AddCodeCache(commands.Run(kCommand), out); },
                  context.settings.Get<std::chrono::seconds>("period"));
}

}  // namespace jvm_exporter
