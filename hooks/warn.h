#pragma once

#include <string_view>

namespace jvm_exporter {

/// Writes "jvm_exporter: <message>" to stderr as one line, in one write, with control characters made spaces.
/// It is the only way in which the exporter speaks inside an application. Not for use in a GC hook.
void Warn(std::string_view message);

}  // namespace jvm_exporter
