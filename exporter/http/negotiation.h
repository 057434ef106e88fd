#pragma once

#include <string_view>

#include "exporter/format/encoder.h"

namespace jvm_exporter {

/// The format that an Accept header likes best; in a tie protobuf, then OpenMetrics. Those two must be named, and
/// anything else gets Prometheus text.
const Format& ChooseFormat(std::string_view accept, bool native_histograms = false);

/// Whether it names a format of metrics, and likes that better than HTML.
bool AsksForMetrics(std::string_view accept);

bool AcceptsGzip(std::string_view accept_encoding);

}  // namespace jvm_exporter
