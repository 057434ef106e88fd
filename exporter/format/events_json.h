#pragma once

#include <span>
#include <string>

#include "metrics/incidents/event.h"
#include "metrics/model/snapshot.h"

namespace jvm_exporter {

/// Writes the document that docs/http.md describes for /events.
class EventsJson {
 public:
  explicit EventsJson(WallTime now);

  /// `labels` tell this JVM's events from those of others.
  void Add(LabelSpan labels, std::span<const Event> events);

  std::string Finish() &&;

 private:
  std::string out_;
};

}  // namespace jvm_exporter
