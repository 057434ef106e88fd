#pragma once

#include "exporter/format/encoder.h"

namespace jvm_exporter {

/// Prometheus's own protobuf format.
extern const Format kProtobuf;
/// The same, with native buckets beside the classic ones.
extern const Format kNativeProtobuf;

}  // namespace jvm_exporter
