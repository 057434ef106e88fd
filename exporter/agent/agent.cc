#include "exporter/agent/agent.h"

#include <stdexcept>
#include <utility>

#include "exporter/agent/all_sources.h"
#include "exporter/scrape/own_names.h"
#include "hooks/evidence/this_run.h"
#include "hooks/process/at_exit.h"
#include "hooks/process/procfs.h"
#include "hooks/source/warn.h"
#include "metrics/catalog/runtime.h"

namespace jvm_exporter {
namespace {

using namespace std::chrono_literals;
using Clock = std::chrono::steady_clock;

/// Of the second by which an exit may be delayed. The rest is for last words.
constexpr auto kForTheLastPush = 850ms, kForTheLastSample = 300ms, kForTheLastPass = 300ms;

}  // namespace

Agent::Agent(JavaVM* vm, AgentArgument argument)
    : vm_(vm),
      argument_(std::move(argument)),
      last_words_(metrics_,
                  [this] {
                    instruments_.WakeNativeLane();
                    return *ThisRun();
                  }),
      instruments_(vm, metrics_,
                   [this](std::string_view thread) {
                     last_words_.NoteShutdown(thread);
                     PushOnceMore(true);
                   }),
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
    // Only now, since the server may refuse the change.
    lighthouse_.SetTls(config.web.tls.has_value());
  } else {
    const std::scoped_lock lock(starting_);
    if (abandoned_.IsOpen()) return;
    warm_by_ = Clock::now() + 1s;
    identity_ = IdentifyThisRun(config.sources.at("hotspot").enabled ? HotSpot::Find(vm_).get() : nullptr,
                                argument_.app, started_);
    // Before the address shows.
    lighthouse_.SetTls(config.web.tls.has_value());
    server_.emplace(
        argument_.store_defaults.Complete(config.web), *this, BusyPort::kRetry, &reloader_,
        Tenant{argument_.app, [this](const ListenAddress& bound) { lighthouse_.SetAddress(bound.host, bound.port); }});
  }
  metrics_.heap().SetThresholds(config.AllThresholds());
  instruments_.Configure(config.sources);
  ConfigureMBeans(config);
  state_dir_ = config.state_dir;
  push_plan_.reset();
  if (config.push) push_plan_ = {*config.push, identity_, config.web.native_histograms};
  if (is_settled_) LeaveTraces();
}

void Agent::ConfigureMBeans(const Config& config) {
  MBeans::Settings settings{config.mbeans, {.legacy_names = config.web.legacy_names, .labels = config.web.labels}};
  if (config.mbeans.enabled) settings.naming.taken_names = OwnStems(config.mbeans.exclude_jvm_metrics);
  instruments_.mbeans().Configure(std::move(settings));
}

void Agent::LeaveTraces() {
  if ((state_dir_ || push_plan_) && IsAToolOfTheJdk()) return;
  if (state_dir_ && !std::exchange(keeps_last_words_, true))
    WarnIfItThrows("there will be no last words", [&] { last_words_.Start(*state_dir_); });
  WarnIfItThrows("nothing is pushed", [&] {
    pusher_.Configure(push_plan_);
    // For an exit that skips VMDeath, as that of -XX:+ExitOnOutOfMemoryError does.
    if (push_plan_ && !std::exchange(pushes_at_exit_, true))
      AtExit([this](std::optional<int> /*status*/) { PushOnceMore(false); });
  });
}

void Agent::PushOnceMore(bool jvm_runs) noexcept {
  if (!pusher_.is_on()) return;
  const Clock::time_point began = Clock::now();
  if (jvm_runs) instruments_.TakeLastSample(began + kForTheLastSample);
  is_exiting_ = true;
  instruments_.mbeans().StopWaitingAt(Clock::now() + kForTheLastPass);
  pusher_.Finish(began + kForTheLastPush);
  last_words_.NoteDelay(Clock::now() - began);
}

void Agent::AwaitWarmth() const {
  // A scrape in the agent's first second waits for the first sample, and so is whole.
  if (!is_exiting_) instruments_.AwaitFirstSample(warm_by_);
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
  AwaitWarmth();
  instruments_.Freshen();
  Snapshot values = ValuesOf(metrics_);
  values.Add(family::kApplicationInfo, {argument_.app}, 1);
  pusher_.AddTo(values);
  last_words_.AddTo(values);
  instruments_.mbeans().AddTo(values);
  visit({}, values);
}

std::shared_ptr<const Prepared> Agent::ReadMBeans() const {
  AwaitWarmth();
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
