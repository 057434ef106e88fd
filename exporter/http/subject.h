#pragma once

#include <chrono>
#include <functional>
#include <span>
#include <utility>

#include "metrics/event.h"
#include "metrics/snapshot.h"

namespace jvm_exporter {

/// What the HTTP server tells of: one JVM in the agent, many in host mode. Any number of workers call it at once.
class Subject : public Collector {
 public:
  /// Takes one JVM's events, oldest first, and the labels that tell that JVM from others; the agent's has none.
  using EventVisitor = std::function<void(std::span<const prometheus::ClientMetric::Label>, std::span<const Event>)>;

  /// Gives what CollectInto adds a JVM at a time, so that a scrape of thousands need not hold all their series at once.
  virtual void CollectParts(const std::function<void(Snapshot)>& take) const {
    Snapshot all;
    CollectInto(all);
    take(std::move(all));
  }

  virtual void VisitEvents(const EventVisitor& visit) const = 0;

  /// Zero while the JVM runs, and where there is no one JVM to speak of.
  [[nodiscard]] virtual std::chrono::nanoseconds StalledFor() const = 0;
};

}  // namespace jvm_exporter
