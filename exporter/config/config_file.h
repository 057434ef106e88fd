#pragma once

#include <filesystem>
#include <string>

#include "exporter/config/config.h"
#include "exporter/config/setting.h"

namespace jvm_exporter {

/// Reads a YAML configuration. Throws ConfigError, and never blocks on a file that is not a regular one.
Config LoadConfigFile(const std::filesystem::path& file);

/// The same for text in hand. `file` names it in errors, and relative paths start from its folder.
Config ParseConfig(const std::string& text, const std::filesystem::path& file);

}  // namespace jvm_exporter
