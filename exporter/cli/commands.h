#pragma once

#include <string>

// The subcommands. Each returns its exit status, or throws with one line for the user.

namespace jvm_exporter {

int CheckConfig(const std::string& file);

}  // namespace jvm_exporter
