#pragma once

#include <array>

#include "metrics/family.h"

namespace jvm_exporter::family {

inline constexpr std::array<const Family*, 0> kManagementFamilies = {};

}  // namespace jvm_exporter::family
