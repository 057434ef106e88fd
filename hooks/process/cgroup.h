#pragma once

#include <optional>
#include <string>

#include "hooks/process/cgroup_mounts.h"
#include "hooks/process/procfs.h"
#include "metrics/heap/records.h"
#include "metrics/model/snapshot.h"

namespace jvm_exporter {

struct ContainerMemory {
  std::optional<Bytes> limit;
  Bytes usage = 0;
  /// Usage without the page cache that the kernel would drop before it killed anything.
  Bytes unreclaimable = 0;
};

/// The limits that cgroups, version 1 or 2, put on a process. Each resource is read from the cgroup with the tightest
/// limit on it, which may be an ancestor, or else from the process's own. It follows a process that is moved, and
/// limits that change. Not thread-safe.
class Cgroup {
 public:
  explicit Cgroup(ProcessPath process = {});

  /// Adds the `jvm_container_*` families, and returns the memory figures among them. What the process has no controller
  /// or no limit for is left out, and is no failure. Throws if a file that is there cannot be read.
  std::optional<ContainerMemory> Read(Snapshot& out);

 private:
  void Locate();

  ProcessPath process_;
  std::string membership_;
  std::optional<CgroupFolders> memory_, cpu_, pids_;
};

}  // namespace jvm_exporter
