#pragma once

#include <optional>
#include <string_view>

#include "exporter/http/message.h"

namespace jvm_exporter {

/// The page at `/`, or one of its files under `/status/`. They are constant: its script fetches the numbers.
std::optional<Response> StatusPageFile(std::string_view path);

}  // namespace jvm_exporter
