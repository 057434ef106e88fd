#include "hooks/host/host.h"

#include <fnmatch.h>

#include <algorithm>
#include <utility>

#include "hooks/host/agent_target.h"
#include "hooks/host/file_label.h"
#include "hooks/source/warn.h"

namespace jvm_exporter {
namespace {

using Strings = std::vector<std::string>;

bool Passes(const Strings& names, const Strings& include, const Strings& exclude) {
  const auto matches = [&](const std::string& pattern) {
    return std::ranges::any_of(names, [&](const auto& name) { return fnmatch(pattern.c_str(), name.c_str(), 0) == 0; });
  };
  return (include.empty() || std::ranges::any_of(include, matches)) && std::ranges::none_of(exclude, matches);
}

}  // namespace

Host::Host(Settings settings, std::string procfs) : processes_(std::move(procfs)) { Configure(std::move(settings)); }

void Host::Discover() {
  TakeUpSettings();
  for (const auto& jvm : Jvms()) jvm->PollProcess();
  processes_.Scan({.look = [this](const ProcessPath& process) { return Adopt(process); },
                   .gone = [this](pid_t pid) { Drop(pid); }});
}

void Host::TakeUpSettings() {
  const std::shared_ptr<const Settings> previous = std::exchange(of_jvms_, latest_.Get());
  if (!previous || previous == of_jvms_) return;
  if (previous->options != of_jvms_->options) processes_.Reconsider();
  for (const auto& jvm : Jvms()) {
    if (Wants(jvm->found())) {
      Configure(*jvm);
    } else {
      Drop(*jvm->found().process.pid);
    }
  }
}

void Host::Configure(WatchedJvm& jvm) {
  jvm.Configure(of_jvms_->thresholds, {of_jvms_, &of_jvms_->sources});
  jvm.PollPerfData();
  jvm.PollProcess();
  for (const std::string& warning : jvm.ThresholdWarnings()) {
    if (warned_.insert(warning).second) Warn("pid " + std::to_string(*jvm.found().process.pid) + ": " + warning);
  }
}

bool Host::Wants(const FoundJvm& jvm) const {
  const HostOptions& options = of_jvms_->options;
  return Passes({jvm.app}, options.include_apps, options.exclude_apps) &&
         Passes({jvm.user, std::to_string(jvm.uid)}, options.include_users, options.exclude_users);
}

bool Host::Adopt(const ProcessPath& process) {
  // Only this thread changes the map.
  if (const auto known = jvms_.find(*process.pid); known != jvms_.end() && known->second->found().perf) return true;
  std::optional<FoundJvm> found = InspectProcess(process);
  const bool settled = found && found->perf;
  if (!found || !Wants(*found)) {
    Drop(*process.pid);
    return settled;
  }
  auto jvm = std::make_shared<WatchedJvm>(*std::move(found));
  Configure(*jvm);
  const std::scoped_lock lock(mutex_);
  jvms_[*process.pid] = std::move(jvm);
  return settled;
}

void Host::Drop(pid_t pid) {
  const std::scoped_lock lock(mutex_);
  jvms_.erase(pid);
}

std::vector<std::shared_ptr<WatchedJvm>> Host::Jvms() const {
  const std::scoped_lock lock(mutex_);
  std::vector<std::shared_ptr<WatchedJvm>> all;
  all.reserve(jvms_.size());
  for (const auto& [pid, jvm] : jvms_) all.push_back(jvm);
  return all;
}

void Host::Poll() {
  for (const auto& jvm : Jvms()) jvm->PollPerfData();
}

void Host::FollowLogs() {
  if (const std::shared_ptr<const Settings> latest = latest_.Get(); latest != of_logs_) {
    logs_.Configure(latest->options.verbose_gc_logs, latest->thresholds);
    of_logs_ = latest;
  }
  for (const std::string& problem : logs_.Poll()) Warn(problem);
}

void Host::VisitValues(const ValueVisitor& visit) const {
  for (const auto& jvm : Jvms()) visit(jvm->labels(), ValuesOf(*jvm));
  for (const LoggedJvm& log : logs_.Jvms()) visit(FileLabel(log.name), ValuesOf(*log.metrics));
}

std::optional<std::vector<AgentTarget>> Host::Agents() const {
  // A process that hangs can hold up whoever reads its map, and so only one worker does.
  const std::unique_lock alone(finding_agents_, std::try_to_lock);
  if (alone && std::chrono::steady_clock::now() - agents_found_at_ > std::chrono::seconds(1)) {
    std::vector<AgentTarget> found;
    for (const auto& jvm : Jvms()) {
      if (std::optional<AgentTarget> agent = FindAgentIn(jvm->found())) found.push_back(*std::move(agent));
    }
    agents_found_at_ = std::chrono::steady_clock::now();
    const std::scoped_lock lock(mutex_);
    agents_.swap(found);
  }
  const std::scoped_lock lock(mutex_);
  return agents_;
}

void Host::VisitHistory(const HistoryVisitor& visit) const {
  for (const auto& jvm : Jvms()) visit(jvm->labels(), jvm->history());
}

void Host::VisitEvents(const EventVisitor& visit) const {
  for (const auto& jvm : Jvms()) visit(jvm->labels(), jvm->heap().Events());
  for (const LoggedJvm& log : logs_.Jvms()) visit(FileLabel(log.name), log.metrics->heap().Events());
}

}  // namespace jvm_exporter
