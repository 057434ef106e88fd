#pragma once

#include <string_view>

#include "metrics/snapshot.h"

namespace jvm_exporter {

/// Keeps the families that a query's `name[]` parameters name, or all if there are none. A family answers to its name
/// in either format, and to the name of any of its samples.
Snapshot FilterByName(Snapshot all, std::string_view query);

}  // namespace jvm_exporter
