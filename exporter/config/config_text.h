#pragma once

#include <string>

#include "exporter/config/config.h"

namespace jvm_exporter {

/// The configuration as YAML. It loads back as the same configuration, unless there are users: hashes are left out.
std::string ConfigText(const Config& config);

}  // namespace jvm_exporter
