#pragma once

#include <chrono>
#include <functional>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "metrics/incidents/casebook.h"
#include "metrics/incidents/event.h"
#include "metrics/incidents/run.h"
#include "metrics/jvm/history.h"
#include "metrics/model/costs.h"
#include "metrics/model/prepared.h"
#include "metrics/model/snapshot.h"

namespace jvm_exporter {

/// An agent that host mode has found, and how to reach it.
struct AgentTarget {
  bool has_tls = false;
  /// Numeric; empty for every address of this machine.
  std::string host;
  std::uint16_t port = 0;
  /// Whether only this machine can reach it.
  bool is_local = false;
  std::vector<Label> labels;
};

/// What a scrape tells of: one JVM in the agent, many in host mode and `dump`. Any number of threads call it at once.
class Subject {
 public:
  /// Each takes the labels that tell one JVM from others, as valid text, and what is known of it. The agent's has none.
  using ValueVisitor = std::function<void(LabelSpan, const Snapshot&)>;
  using EventVisitor = std::function<void(LabelSpan, std::span<const Event>)>;
  using HistoryVisitor = std::function<void(LabelSpan, const History&)>;

  virtual ~Subject() = default;

  /// A JVM at a time, so that a scrape of thousands need not hold all their series at once.
  virtual void VisitValues(const ValueVisitor& visit) const = 0;

  /// What rules make of the MBeans; null for nothing. It may wait for fresh values, but not for a JVM that has stopped.
  [[nodiscard]] virtual std::shared_ptr<const Prepared> ReadMBeans() const { return nullptr; }
  /// Whether a scrape has the JVM's and the process's families only if it names them.
  [[nodiscard]] virtual bool HidesJvmFamilies() const { return false; }
  /// What the rules make of each value whose text has `filter` in it. Nothing if that is not switched on; throws
  /// std::runtime_error if it cannot be told just now.
  [[nodiscard]] virtual std::optional<std::string> ExplainRules(const std::string& /*filter*/) const { return {}; }

  /// Of the last pass over the MBeans; it starts none.
  [[nodiscard]] virtual Costs CostsOfRules() const { return {}; }

  virtual void VisitHistory(const HistoryVisitor& /*visit*/) const {}

  /// Nothing but in host mode.
  [[nodiscard]] virtual std::optional<std::vector<AgentTarget>> Agents() const { return std::nullopt; }

  /// Oldest first.
  virtual void VisitEvents(const EventVisitor& /*visit*/) const {}

  /// Each is empty where there is no one JVM to speak of.
  [[nodiscard]] virtual const Casebook* casebook() const { return nullptr; }
  [[nodiscard]] virtual std::optional<Run> ThisRun() const { return std::nullopt; }
  [[nodiscard]] virtual std::shared_ptr<const PastRun> PreviousRun() const { return nullptr; }

  /// Zero while the JVM runs, and where there is no one JVM to speak of.
  [[nodiscard]] virtual std::chrono::nanoseconds StalledFor() const { return {}; }
};

inline Snapshot ValuesOf(const Scrapeable& scraped) {
  Snapshot values;
  scraped.AddTo(values);
  return values;
}

}  // namespace jvm_exporter
