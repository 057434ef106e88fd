#pragma once

#include <map>
#include <memory>
#include <string>

#include "exporter/format/encoder.h"
#include "metrics/model/units.h"

namespace jvm_exporter {

inline constexpr std::string_view kOtlpContentType = "application/x-protobuf";

struct OtlpOptions {
  std::map<std::string, std::string> resource;
  /// Since when the counters have counted, and when they were read.
  WallTime start, now;
  bool exponential_histograms = false;
};

/// It writes an ExportMetricsServiceRequest. Families keep their names, and all counts are cumulative.
std::unique_ptr<Encoder> NewOtlpEncoder(OtlpOptions options);

}  // namespace jvm_exporter
