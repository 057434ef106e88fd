#pragma once

#include "metrics/model/family.h"

namespace jvm_exporter {

/// The family under the name that jmx_exporter had for it before its version 1.0; null if that was no other.
const Family* LegacyFamily(const Family& family);

}  // namespace jvm_exporter
