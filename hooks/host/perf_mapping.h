#pragma once

#include <sys/types.h>

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "hooks/process/procfs.h"
#include "hooks/source/descriptor.h"

namespace jvm_exporter {

/// The PerfData file that a process has in its memory. Finding it there, and not by its name in /tmp, leaves out what
/// dead JVMs left behind and whatever another user planted.
struct PerfMapping {
  /// Its name in the process's `map_files`.
  std::string range;
  std::size_t size = 0;
  std::string inode;
  std::string path;
  bool deleted = false;

  /// Searches the text of a `maps` file. `own_pid` is the process's id in its own PID namespace, or empty if unknown.
  static std::optional<PerfMapping> Find(std::string_view maps, std::string_view own_pid);

  /// Opens that very file for reading, if it is a regular one of `owner`'s, and no other: the process's user controls
  /// every name on the way to it. Throws std::runtime_error with a reason that is fit for a label.
  [[nodiscard]] Descriptor Open(const ProcessPath& process, uid_t owner) const;
};

}  // namespace jvm_exporter
