#include "exporter/agent/agent.h"

#include <utility>

#include "exporter/agent/all_sources.h"

namespace jvm_exporter {

Agent::Agent(JavaVM* vm, AgentArgument argument)
    : argument_(std::move(argument)),
      instruments_(vm, metrics_),
      reloader_({argument_.file, argument_.listen, AllSources(), [this](const Config& config) { Apply(config); }}) {}

void Agent::Start() try { reloader_.Load(); } catch (const ConfigError&) {
  RefuseMistypedAddress(argument_);
  throw;
}

void Agent::FollowFile() {
  if (has_file()) disk_lane_.emplace("jvmexp-disk", [this] { reloader_.Watch(abandoned_); });
}

void Agent::Apply(const Config& config) {
  if (serving()) {
    server_->Configure(config.web);
  } else {
    const std::scoped_lock lock(starting_);
    if (abandoned_.IsOpen()) return;
    warm_by_ = std::chrono::steady_clock::now() + std::chrono::seconds(1);
    server_.emplace(config.web, *this, BusyPort::kRetry, &reloader_);
  }
  metrics_.heap().SetThresholds(config.AllThresholds());
  instruments_.Configure(config.sources);
}

bool Agent::serving() {
  const std::scoped_lock lock(starting_);
  return server_.has_value();
}

bool Agent::Abandon() {
  const std::scoped_lock lock(starting_);
  if (server_) return false;
  abandoned_.Open();
  instruments_.Abandon();
  return true;
}

void Agent::VisitValues(const ValueVisitor& visit) const {
  // A scrape in the agent's first second waits for the first sample, and so is whole. After that nothing waits.
  instruments_.AwaitFirstSample(warm_by_);
  visit({}, ValuesOf(metrics_));
}

void Agent::VisitEvents(const EventVisitor& visit) const { visit({}, metrics_.heap().Events()); }

std::chrono::nanoseconds Agent::StalledFor() const {
  return metrics_.stall().StalledFor(StallClock::Clock::now()).value_or(std::chrono::nanoseconds::zero());
}

}  // namespace jvm_exporter
