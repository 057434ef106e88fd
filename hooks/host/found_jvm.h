#pragma once

#include <sys/types.h>

#include <memory>
#include <optional>
#include <string>

#include "hooks/host/perf_copy.h"
#include "hooks/jvm/collector_rules.h"
#include "hooks/process/procfs.h"

namespace jvm_exporter {

/// A JVM may map a quarter of a million files.
inline constexpr std::size_t kMaxMapsSize = std::size_t{64} << 20;

/// A process that is a JVM.
struct FoundJvm {
  ProcessPath process;
  uid_t uid = 0;
  /// The name that this machine has for `uid`, or else the number.
  std::string user;
  /// Empty outside a container.
  std::string container_id;
  /// Valid text, and never empty.
  std::string app;
  /// Null if it cannot be read, and then `problem` says why.
  std::unique_ptr<PerfCopy> perf;
  std::string problem;
  /// Null if its collector is not known.
  const CollectorRules* rules = nullptr;
};

/// Nothing if the process is not a JVM or has gone. It reads the process's memory map, which
/// briefly holds up its calls to mmap: do not ask often.
std::optional<FoundJvm> InspectProcess(const ProcessPath& process);

}  // namespace jvm_exporter
