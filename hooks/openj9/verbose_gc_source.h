#pragma once

#include <jvmti.h>

#include <cstddef>
#include <memory>

#include "metrics/jvm/jvm_metrics.h"
#include "metrics/model/source.h"

namespace jvm_exporter {

/// Room for about 600 pauses between two readings.
inline constexpr std::size_t kVerboseGcBufferBytes = std::size_t{2} << 20;

/// The first reading subscribes to the JVM's verbose GC output, for good. What the JVM has written is parsed at each
/// reading, and whenever the heap model is asked to catch up. Null if the JVM has no such extension.
std::unique_ptr<Source> MakeVerboseGcSource(jvmtiEnv* jvmti, JvmMetrics& metrics);

}  // namespace jvm_exporter
