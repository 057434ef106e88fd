#pragma once

#include <vector>

#include "hooks/source/source_spec.h"

namespace jvm_exporter {

inline std::vector<SourceSpec> HookSwitches() {
  return {
      {.name = "hotspot",
       .summary = "All that is read from HotSpot's own memory. Without it the exporter uses JVMTI and MXBeans alone.",
       .needs_restart = true},
      {.name = "gc_pauses", .summary = "Every pause, with the pools at its start and end.", .needs_restart = true},
      {"out_of_memory", "OutOfMemoryErrors by resource. While it is on, JDK 11 and later log each one to stdout."},
      {"stalls", "How long the JVM has been stopped, which `/-/ready` also uses."},
      {.name = "evidence",
       .summary = "The [suspects](evidence.md) of each incident, and the incidents of growth and of CPU.",
       .stops_openj9 = true},
      {.name = "direct_buffer_callers",
       .summary = "Evidence of who hit the limit on direct buffers. It wraps the JDK's native `Runtime.gc`.",
       .on_by_default = false,
       .needs_restart = true},
  };
}

}  // namespace jvm_exporter
