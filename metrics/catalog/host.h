#pragma once

#include <array>

#include "metrics/family.h"

namespace jvm_exporter::family {

inline constexpr std::array<const Family*, 0> kHostFamilies = {};

}  // namespace jvm_exporter::family
