#pragma once

#include <span>
#include <string>

#include "metrics/event.h"
#include "metrics/snapshot.h"

namespace jvm_exporter {

/// Writes the document that docs/http.md describes for /events.
class EventsJson {
 public:
  explicit EventsJson(WallTime now);

  /// `labels` tell this JVM's events from those of others.
  void Add(std::span<const prometheus::ClientMetric::Label> labels, std::span<const Event> events);

  std::string Finish() &&;

 private:
  std::string out_;
};

}  // namespace jvm_exporter
