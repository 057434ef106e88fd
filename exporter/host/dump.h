#pragma once

#include <string>
#include <vector>

#include "exporter/config/config.h"
#include "metrics/snapshot.h"

namespace jvm_exporter {

struct Dump {
  /// Of all the files that could be read.
  Snapshot metrics;
  /// One line for each that could not, which starts with its name.
  std::vector<std::string> errors;
};

/// Reads PerfData files and verbose GC logs once. The files of a rotated log are one JVM.
Dump DumpFiles(const std::vector<std::string>& paths, const Config& config);

}  // namespace jvm_exporter
