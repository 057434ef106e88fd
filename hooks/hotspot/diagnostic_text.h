#pragma once

// Turns the output of diagnostic commands into series. Each throws std::runtime_error if the text is not that output.

#include <cstddef>
#include <string_view>

#include "metrics/model/snapshot.h"

namespace jvm_exporter {

/// From `Compiler.codecache`.
void AddCodeCache(std::string_view text, Snapshot& out);

/// From `VM.native_memory summary`, in bytes or in KB.
void AddNativeMemory(std::string_view text, Snapshot& out);

/// From `VM.classloader_stats` and `GC.class_histogram`. Each family has its own `top` largest, and the rest as
/// "other".
void AddClassLoaders(std::string_view text, std::size_t top, Snapshot& out);
void AddClassHistogram(std::string_view text, std::size_t top, Snapshot& out);

}  // namespace jvm_exporter
