#pragma once

#include <functional>
#include <optional>

namespace jvm_exporter {

/// Has exit() call `act`, which must not throw, in this process and not in a forked child. It gets the status where the
/// C library tells that: glibc does, and musl does not.
void AtExit(std::function<void(std::optional<int>)> act);

}  // namespace jvm_exporter
