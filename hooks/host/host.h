#pragma once

#include <map>
#include <memory>
#include <mutex>
#include <set>
#include <string>
#include <vector>

#include "hooks/host/host_options.h"
#include "hooks/host/process_table.h"
#include "hooks/host/watched_jvm.h"
#include "hooks/openj9/log_follower.h"
#include "hooks/source/current.h"
#include "metrics/jvm/subject.h"

namespace jvm_exporter {

/// Every JVM on a machine. One thread calls Discover and Poll, one calls FollowLogs, and any number scrape.
class Host final : public Subject {
 public:
  struct Settings {
    HostOptions options;
    std::vector<ThresholdSpec> thresholds;
    AllSourceSettings sources;
  };

  Host(Settings settings, std::string procfs);

  /// The next Discover and FollowLogs take them up. JVMs that stay keep their counts. Thread-safe.
  void Configure(Settings settings) { latest_.Set(std::move(settings)); }
  [[nodiscard]] std::shared_ptr<const Settings> settings() const { return latest_.Get(); }

  /// Takes up JVMs that have started, drops those that have ended, and reads each one's process and cgroup. Throws
  /// std::runtime_error, after it has done all that it can, if procfs could not be read.
  void Discover();

  /// Reads each JVM's PerfData, and tests its thresholds.
  void Poll();

  /// Reads what has been added to the verbose GC logs.
  void FollowLogs();

  void VisitValues(const ValueVisitor& visit) const override;
  void VisitEvents(const EventVisitor& visit) const override;
  void VisitHistory(const HistoryVisitor& visit) const override;
  /// They are looked for when someone asks, and at most once a second.
  [[nodiscard]] std::optional<std::vector<AgentTarget>> Agents() const override;

 private:
  void TakeUpSettings();
  void Configure(WatchedJvm& jvm);
  [[nodiscard]] bool Wants(const FoundJvm& jvm) const;
  bool Adopt(const ProcessPath& process);
  void Drop(pid_t pid);
  [[nodiscard]] std::vector<std::shared_ptr<WatchedJvm>> Jvms() const;

  Current<Settings> latest_;
  /// Those that the JVMs, and the logs, have been given.
  std::shared_ptr<const Settings> of_jvms_, of_logs_;
  ProcessTable processes_;
  VerboseGcFollower logs_{{}, {}};
  std::set<std::string> warned_;
  mutable std::mutex mutex_;
  std::map<pid_t, std::shared_ptr<WatchedJvm>> jvms_;
  mutable std::mutex finding_agents_;
  mutable std::chrono::steady_clock::time_point agents_found_at_;
  mutable std::vector<AgentTarget> agents_;
};

}  // namespace jvm_exporter
