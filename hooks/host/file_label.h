#pragma once

#include <string_view>
#include <vector>

#include "metrics/model/snapshot.h"
#include "metrics/model/text.h"

namespace jvm_exporter {

/// What tells a JVM from others when a file is all that is known of it.
inline std::vector<Label> FileLabel(std::string_view path) { return {{"file", ValidText(path)}}; }

}  // namespace jvm_exporter
