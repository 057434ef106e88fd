#pragma once

#include <map>
#include <string>

#include "hooks/hotspot/hotspot.h"
#include "metrics/model/units.h"

namespace jvm_exporter {

using BytesByClass = std::map<std::string, Bytes>;

/// Estimates what fills the heap of JDK 8, which cannot sample allocations, without stopping it: picks 2,000 points,
/// and looks back from each for the header of the object that covers it. Dead objects count until they are overwritten.
/// Throws Unreadable.
BytesByClass TakeHeapCensus(const HotSpot& hotspot);

}  // namespace jvm_exporter
