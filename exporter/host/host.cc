#include "exporter/host/host.h"

#include <fnmatch.h>

#include <algorithm>
#include <utility>

#include "exporter/host/file_label.h"
#include "hooks/warn.h"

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

Host::Host(Config config, std::string procfs)
    : config_(std::move(config)),
      processes_(std::move(procfs)),
      logs_(config_.host.verbose_gc_logs, config_.thresholds) {}

void Host::Discover() {
  for (const auto& jvm : Jvms()) jvm->PollProcess();
  processes_.Scan({.look = [this](const ProcessPath& process) { return Adopt(process); },
                   .gone = [this](pid_t pid) { Drop(pid); }});
}

bool Host::Adopt(const ProcessPath& process) {
  std::optional<FoundJvm> found = InspectProcess(process);
  const bool settled = found && found->perf;
  const HostConfig& host = config_.host;
  if (!found || !Passes({found->app}, host.include_apps, host.exclude_apps) ||
      !Passes({found->user, std::to_string(found->uid)}, host.include_users, host.exclude_users)) {
    Drop(*process.pid);
    return settled;
  }
  auto jvm = std::make_shared<WatchedJvm>(*std::move(found), config_.thresholds, config_.collectors);
  jvm->PollPerfData();
  jvm->PollProcess();
  for (const std::string& warning : jvm->ThresholdWarnings()) {
    if (warned_.insert(warning).second) Warn("pid " + std::to_string(*process.pid) + ": " + warning);
  }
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
  for (const std::string& problem : logs_.Poll()) Warn(problem);
}

void Host::CollectInto(Snapshot& out) const {
  CollectParts([&out](Snapshot part) { out.Merge(std::move(part)); });
}

void Host::CollectParts(const std::function<void(Snapshot)>& take) const {
  for (const auto& jvm : Jvms()) {
    Snapshot own;
    jvm->CollectInto(own);
    Snapshot labelled;
    labelled.Merge(std::move(own), jvm->labels());
    take(std::move(labelled));
  }
  Snapshot logged;
  AddLoggedJvms(logs_.Jvms(), logged);
  take(std::move(logged));
}

void Host::VisitEvents(const EventVisitor& visit) const {
  for (const auto& jvm : Jvms()) visit(jvm->labels(), jvm->heap().Events());
  for (const LoggedJvm& log : logs_.Jvms()) visit(FileLabel(log.name), log.metrics->heap().Events());
}

}  // namespace jvm_exporter
