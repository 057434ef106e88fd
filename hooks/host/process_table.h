#pragma once

#include <sys/types.h>

#include <cstdint>
#include <functional>
#include <map>
#include <string>

#include "hooks/process/procfs.h"

namespace jvm_exporter {

/// Follows the processes that could be JVMs, and says when each is worth a closer look. Any process can become a JVM,
/// by exec or by loading one, but most never do: so it is offered when it is new, when it has more
/// threads than ever, and otherwise less and less often. Not thread-safe.
class ProcessTable {
 public:
  struct Visitor {
    /// Returns whether the matter is settled for as long as the process lives. If it throws, the next scan asks again.
    std::function<bool(const ProcessPath&)> look;
    /// The process has ended, or its id is now another's.
    std::function<void(pid_t)> gone;
  };

  explicit ProcessTable(std::string procfs) : procfs_(std::move(procfs)) {}

  /// Throws std::runtime_error, after it has done all that it can, if procfs or a process in it could not be read.
  void Scan(const Visitor& visitor);

  /// Has the next scan offer again the processes that were settled.
  void Reconsider();

 private:
  struct Entry {
    double started = 0;
    std::int64_t most_threads = 0;
    bool settled = false;
    std::uint64_t last_seen = 0;
    std::uint64_t next_look = 0;
    std::uint64_t rest = 1;
  };

  void Visit(pid_t pid, const Visitor& visitor);

  std::string procfs_;
  std::uint64_t scans_ = 0;
  std::map<pid_t, Entry> entries_;
};

}  // namespace jvm_exporter
