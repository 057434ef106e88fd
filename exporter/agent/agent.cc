#include "exporter/agent/agent.h"

namespace jvm_exporter {

Agent::Agent(JavaVM* vm, const Config& config)
    : warm_by_(std::chrono::steady_clock::now() + std::chrono::seconds(1)),
      metrics_(config.thresholds),
      hooks_(vm, metrics_, config.collectors),
      server_(config.web, *this) {}

void Agent::CollectInto(Snapshot& out) const {
  // A scrape in the agent's first second waits for the first sample, and so is whole. After that nothing waits.
  if (std::chrono::steady_clock::now() < warm_by_) hooks_.first_sample().WaitUntil(warm_by_);
  metrics_.CollectInto(out);
}

void Agent::VisitEvents(const EventVisitor& visit) const { visit({}, metrics_.heap().Events()); }

std::chrono::nanoseconds Agent::StalledFor() const {
  return metrics_.stall().StalledFor(StallClock::Clock::now()).value_or(std::chrono::nanoseconds::zero());
}

}  // namespace jvm_exporter
