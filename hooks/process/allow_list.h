#pragma once

#include <chrono>
#include <functional>
#include <memory>
#include <optional>
#include <string>

#include "hooks/source/source_options.h"
#include "metrics/model/source.h"

// System properties and environment variables hold secrets, so only those that the configuration names are ever read.

namespace jvm_exporter {

/// The option `names`.
OptionSpec AllowedNames();

/// Gives `family` a series for each of those names that `look_up` has a value for.
std::unique_ptr<Source> MakeAllowList(const Family& family, const SourceSettings& settings, std::chrono::seconds period,
                                      std::function<std::optional<std::string>(const char*)> look_up);

}  // namespace jvm_exporter
