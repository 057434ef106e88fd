#pragma once

#include <string>
#include <string_view>

// How jmx_exporter makes names. Only ASCII letters have a case.

namespace jvm_exporter {

/// "HTTPReq2xxCount_A" becomes "httpreq2xx_count_a".
std::string SnakeCase(std::string_view name);

/// Each run of `_` and of what a metric's name may not have becomes one `_`, and a leading digit gets one.
std::string SafeName(std::string_view text, bool lowercase);

/// A name without the `_total`, `_info`, `_created` and `_bucket` at its end, however many.
std::string_view WithoutReservedSuffixes(std::string_view name);

}  // namespace jvm_exporter
