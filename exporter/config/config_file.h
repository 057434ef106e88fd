#pragma once

#include <filesystem>
#include <string>

#include "exporter/config/setting.h"

namespace jvm_exporter {

/// The process is short of descriptors or memory, or the file was changing. That says nothing of what is in it.
struct ConfigUnavailable : ConfigError {
  using ConfigError::ConfigError;
};

/// The bytes of a configuration file. Throws ConfigError, and never blocks on a file that is not a regular one.
std::string ReadConfigFile(const std::filesystem::path& file);

}  // namespace jvm_exporter
