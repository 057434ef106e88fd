#pragma once

#include <functional>
#include <string_view>

namespace jvm_exporter {

/// Writes "jvm_exporter: <message>" to stderr as one line, in one write, with control characters made spaces.
/// It is the only way in which the exporter speaks inside an application. Not for use in a GC hook.
void Warn(std::string_view message);

/// Stands between our code and the JVM, which an exception must never reach. Returns whether `work` ran to its end;
/// if not, it warns with the error and then `consequence`.
bool WarnIfItThrows(std::string_view consequence, const std::function<void()>& work) noexcept;

}  // namespace jvm_exporter
