#pragma once

#include <span>
#include <string>
#include <vector>

#include "exporter/config/config.h"

namespace jvm_exporter {

/// Puts back into `next` what only a restart may change: the address, the `fixed_sources`, and TLS or authentication
/// that `next` would take away, as a file that is half written does. Returns those changes, as in "removing TLS".
std::vector<std::string> KeepWhatNeedsARestart(const Config& running, std::span<const std::string> fixed_sources,
                                               Config& next);

}  // namespace jvm_exporter
