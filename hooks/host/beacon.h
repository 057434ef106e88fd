#pragma once

#include <sys/types.h>

#include <optional>
#include <string>

// How another process finds the agent in this one. The address is the name of an empty mapping, so it needs no file and
// no descriptor, goes with the process, and is for those to read who may read its /proc/PID/maps.

namespace jvm_exporter {

struct Beacon {
  /// As the process itself knows it, which in a container is not as others do.
  pid_t pid = 0;
  /// As in "http://127.0.0.1:9404".
  std::string url;
};

/// It does nothing where the kernel refuses.
void LightBeacon(const std::string& url);

/// Nothing if the process has none. Throws if it cannot be looked into.
std::optional<Beacon> FindBeacon(pid_t pid);

}  // namespace jvm_exporter
