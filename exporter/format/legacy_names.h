#pragma once

#include "metrics/snapshot.h"

namespace jvm_exporter {

/// Repeats, under their old names, the families that jmx_exporter renamed in its version 1.0.
void AddLegacyNames(Snapshot& snapshot);

}  // namespace jvm_exporter
