#include "exporter/agent/agent.h"

#include <stdexcept>
#include <utility>

#include "exporter/agent/all_sources.h"
#include "exporter/scrape/own_names.h"
#include "hooks/evidence/this_run.h"
#include "hooks/host/beacon.h"
#include "hooks/process/procfs.h"
#include "hooks/source/warn.h"

namespace jvm_exporter {
namespace {

/// `bound` is 0 while the port is busy.
std::string LocalUrl(const WebConfig& web, std::uint16_t bound) {
  const std::string& host = web.listen.host;
  const bool is_any = host.empty() || host == "::" || host == "0.0.0.0";
  return (web.tls ? "https://" : "http://") +
         ListenAddress{is_any ? "127.0.0.1" : host, bound != 0 ? bound : web.listen.port}.ToString();
}

}  // namespace

Agent::Agent(JavaVM* vm, AgentArgument argument)
    : vm_(vm),
      argument_(std::move(argument)),
      last_words_(metrics_, [this] { return *ThisRun(); }),
      instruments_(vm, metrics_, [this](std::string_view thread) { last_words_.NoteShutdown(thread); }),
      reloader_({argument_.file, argument_.listen, AllSources(), [this](const Config& config) { Apply(config); },
                 argument_.through_jar}) {}

void Agent::Start() try { reloader_.Load(); } catch (const ConfigError&) {
  RefuseMistypedAddress(argument_);
  throw;
}

void Agent::Settle() {
  is_settled_ = true;
  LeaveTraces();
  if (has_file()) disk_lane_.emplace("jvmexp-disk", [this] { reloader_.Watch(abandoned_); });
}

void Agent::Apply(const Config& config) {
  if (serving()) {
    server_->Configure(argument_.store_defaults.Complete(config.web));
  } else {
    const std::scoped_lock lock(starting_);
    if (abandoned_.IsOpen()) return;
    warm_by_ = std::chrono::steady_clock::now() + std::chrono::seconds(1);
    identity_ = IdentifyThisRun(config.sources.at("hotspot").enabled ? HotSpot::Find(vm_).get() : nullptr, started_);
    server_.emplace(argument_.store_defaults.Complete(config.web), *this, BusyPort::kRetry, &reloader_);
    unannounced_url_ = LocalUrl(config.web, server_->port());
  }
  metrics_.heap().SetThresholds(config.AllThresholds());
  instruments_.Configure(config.sources);
  ConfigureMBeans(config);
  state_dir_ = config.state_dir;
  if (is_settled_) LeaveTraces();
}

void Agent::ConfigureMBeans(const Config& config) {
  MBeans::Settings settings{config.mbeans, {.legacy_names = config.web.legacy_names}};
  if (config.mbeans.enabled) settings.naming.taken_names = OwnStems(config.mbeans.exclude_jvm_metrics);
  instruments_.mbeans().Configure(std::move(settings));
}

void Agent::LeaveTraces() {
  if (const auto url = std::exchange(unannounced_url_, std::nullopt)) LightBeacon(*url);
  if (!state_dir_ || std::exchange(keeps_last_words_, true) || IsAToolOfTheJdk()) return;
  WarnIfItThrows("there will be no last words", [&] { last_words_.Start(*state_dir_); });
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
  Snapshot values = ValuesOf(metrics_);
  last_words_.AddTo(values);
  instruments_.mbeans().AddTo(values);
  visit({}, values);
}

std::shared_ptr<const Prepared> Agent::ReadMBeans() const {
  instruments_.AwaitFirstSample(warm_by_);
  return instruments_.mbeans().Read();
}

bool Agent::HidesJvmFamilies() const {
  const auto settings = instruments_.mbeans().settings();
  return settings && settings->options.exclude_jvm_metrics;
}

std::optional<std::string> Agent::ExplainRules(const std::string& filter) const {
  const auto settings = instruments_.mbeans().settings();
  if (!settings || !settings->options.explain) return std::nullopt;
  if (auto text = instruments_.mbeans().Explain(filter)) return text;
  throw std::runtime_error("the MBeans cannot be read just now: the JVM is stopped, busy, or within startDelaySeconds");
}

std::optional<Run> Agent::ThisRun() const {
  Run run{identity_, metrics_.ReadVitals()};
  run.vitals.threads = CountOwnThreads();
  return run;
}

void Agent::VisitEvents(const EventVisitor& visit) const { visit({}, metrics_.heap().Events()); }

std::chrono::nanoseconds Agent::StalledFor() const {
  return metrics_.stall().StalledFor(StallClock::Clock::now()).value_or(std::chrono::nanoseconds::zero());
}

}  // namespace jvm_exporter
