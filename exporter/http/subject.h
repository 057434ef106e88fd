#pragma once

#include <chrono>
#include <functional>
#include <span>

#include "metrics/event.h"
#include "metrics/snapshot.h"

namespace jvm_exporter {

/// What the HTTP server tells of: one JVM in the agent, many in host mode. Any number of workers call it at once.
class Subject : public Collector {
 public:
  /// Takes one JVM's events, oldest first, and the labels that tell that JVM from others; the agent's has none.
  using EventVisitor = std::function<void(std::span<const prometheus::ClientMetric::Label>, std::span<const Event>)>;

  virtual void VisitEvents(const EventVisitor& visit) const = 0;

  /// Zero while the JVM runs, and where there is no one JVM to speak of.
  [[nodiscard]] virtual std::chrono::nanoseconds StalledFor() const = 0;
};

}  // namespace jvm_exporter
