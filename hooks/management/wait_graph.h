#pragma once

#include <cstdint>
#include <map>
#include <vector>

namespace jvm_exporter {

/// One thread's wait for a lock.
struct LockWait {
  std::int64_t owner = 0;
  /// How often the thread has ever blocked or waited, which tells one long wait from many short ones.
  std::int64_t serial = 0;

  bool operator==(const LockWait&) const = default;
};

/// By the id of the thread that waits.
using WaitGraph = std::map<std::int64_t, LockWait>;

/// The waits that are part of a cycle or lead into one. A thread that seems to wait for itself has just got its lock.
WaitGraph StuckWaits(WaitGraph graph);

/// Of waits that are stuck, the threads in the cycles themselves, each before the one that it waits for.
std::vector<std::int64_t> CycleMembers(const WaitGraph& stuck);

}  // namespace jvm_exporter
