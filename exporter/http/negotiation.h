#pragma once

#include <string_view>

#include "exporter/format/encoder.h"

namespace jvm_exporter {

/// OpenMetrics if an Accept header names it and likes it no less than plain text; for anything else, Prometheus text.
const Format& ChooseFormat(std::string_view accept);

bool AcceptsGzip(std::string_view accept_encoding);

}  // namespace jvm_exporter
