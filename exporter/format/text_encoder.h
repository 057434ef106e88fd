#pragma once

#include "exporter/format/encoder.h"

namespace jvm_exporter {

extern const Format kPrometheusText;
extern const Format kOpenMetrics;

}  // namespace jvm_exporter
