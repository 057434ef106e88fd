#pragma once

#include <optional>
#include <string>

#include "exporter/config/listen_address.h"

namespace jvm_exporter {

/// Sets the limits and the allocator of this process, as ServeHost does. Call it before any thread is started.
void PrepareForManyJvms();

/// Serves every JVM in `procfs` until SIGTERM or SIGINT, and then ends the process with status 0. `file` may be empty.
/// Throws if it cannot start. Call it before any thread is started.
[[noreturn]] void ServeHost(const std::string& file, const std::optional<ListenAddress>& listen,
                            const std::string& procfs);

}  // namespace jvm_exporter
