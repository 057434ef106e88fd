#pragma once

#include <cstdint>
#include <string>

#include "metrics/snapshot.h"

namespace jvm_exporter {

enum class Format : std::uint8_t {
  kPrometheusText,  ///< Version 0.0.4.
  kOpenMetrics,     ///< Version 1.0.0.
};

/// The text of a scrape. Both formats have the same samples, under the same names and labels.
std::string Encode(const Snapshot& snapshot, Format format = Format::kPrometheusText);

}  // namespace jvm_exporter
