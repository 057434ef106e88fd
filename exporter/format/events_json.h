#pragma once

#include <span>
#include <string>

#include "metrics/incidents/casebook.h"
#include "metrics/incidents/run.h"

namespace jvm_exporter {

/// One entry of /events, on one line. `casebook` may be null.
std::string EventJson(const Event& event, const Casebook* casebook, LabelSpan labels = {});

/// Writes the document that docs/http.md describes for /events.
class EventsJson {
 public:
  explicit EventsJson(WallTime now);

  /// `labels` tell this JVM's events from those of others.
  void Add(LabelSpan labels, std::span<const Event> events, const Casebook* casebook = nullptr);
  /// Entries that are JSON already.
  void Add(std::span<const std::string> entries);

  /// For the document of one JVM. `ending` is null while that runs, and `previous` if no earlier run is known.
  void SetRuns(const Run& run, const Ending* ending, const PastRun* previous);

  std::string Finish() &&;

 private:
  std::string out_, runs_;
};

}  // namespace jvm_exporter
