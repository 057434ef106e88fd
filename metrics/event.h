#pragma once

#include <chrono>
#include <cstdint>
#include <optional>
#include <string_view>
#include <variant>

#include "metrics/records.h"
#include "metrics/threshold_spec.h"

namespace jvm_exporter {

struct CrossingEvent {
  std::string_view threshold;
  std::string_view pool;
  ThresholdKind kind = ThresholdKind::kUsage;
  Bytes used = 0;
  Bytes limit = 0;
};

/// A pause, or the end of a collection that was not seen as one; the latter has no cause or duration.
struct CollectionEvent {
  std::string_view gc;
  std::optional<Cause> cause;
  std::optional<std::chrono::nanoseconds> pause;
  std::optional<Bytes> heap_before;
  std::optional<Bytes> heap_after;
};

/// An entry of the event ring. Its text belongs to the HeapModel that it came from.
struct Event {
  /// Counts from 1. A gap means that entries were overwritten before they were read.
  std::uint64_t sequence = 0;
  WallTime time;
  std::variant<CrossingEvent, CollectionEvent> what;
};

}  // namespace jvm_exporter
