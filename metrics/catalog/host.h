#pragma once

#include <array>

#include "metrics/model/family.h"

namespace jvm_exporter::family {

inline constexpr Family kProcessInfo{"jvm_process_info",
                                     Type::kInfo,
                                     {"user", "container_id"},
                                     "In host mode, each JVM that was found, whether or not it can be read."};

inline constexpr std::array kHostFamilies = {&kProcessInfo};

}  // namespace jvm_exporter::family
