#pragma once

#include <memory>

#include "hooks/source/source_spec.h"

namespace jvm_exporter {

/// Verbose GC output never has `balanced-old`, or metronome's `JavaHeap`. After each global collection this source asks
/// the MXBean of such a pool what was left, so that its `collection_usage` is tested.
std::unique_ptr<Source> MakeOldPoolSource(const JvmContext& context);

}  // namespace jvm_exporter
