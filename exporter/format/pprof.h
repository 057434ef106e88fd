#pragma once

#include <string>

#include "metrics/incidents/suspect.h"

namespace jvm_exporter {

/// A `perftools.profiles.Profile` with `inuse_objects` and `inuse_space`, not compressed. Each object's class is its
/// innermost frame.
std::string EncodePprof(const HeapProfile& profile);

}  // namespace jvm_exporter
