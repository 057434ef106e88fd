#pragma once

#include <string>
#include <string_view>

#include "hooks/hotspot/perf_data.h"

// The `app` label: the main class, or the name of the jar, and never an argument. Each gives valid text of bounded
// length, which is empty if it cannot tell.

namespace jvm_exporter {

/// From the properties sun.java.command and java.class.path, which PerfData has too.
std::string AppFromProperties(std::string_view command, std::string_view class_path);
std::string AppFromPerfData(const PerfData& perf);

/// From the NUL-separated words that started the `java` launcher.
std::string AppFromCommandLine(std::string_view command_line);

}  // namespace jvm_exporter
