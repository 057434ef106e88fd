#pragma once

#include <map>
#include <memory>
#include <mutex>
#include <set>
#include <string>
#include <vector>

#include "exporter/config/config.h"
#include "exporter/http/subject.h"
#include "hooks/host/process_table.h"
#include "hooks/host/watched_jvm.h"
#include "hooks/openj9/log_follower.h"

namespace jvm_exporter {

/// Every JVM on a machine. One thread calls Discover and Poll, one calls FollowLogs, and any number scrape.
class Host final : public Subject {
 public:
  Host(Config config, std::string procfs);

  /// Takes up JVMs that have started, drops those that have ended, and reads each one's process and cgroup. Throws
  /// std::runtime_error, after it has done all that it can, if procfs could not be read.
  void Discover();

  /// Reads each JVM's PerfData, and tests its thresholds.
  void Poll();

  /// Reads what has been added to the verbose GC logs.
  void FollowLogs();

  void CollectInto(Snapshot& out) const override;
  void CollectParts(const std::function<void(Snapshot)>& take) const override;
  void VisitEvents(const EventVisitor& visit) const override;
  [[nodiscard]] std::chrono::nanoseconds StalledFor() const override { return {}; }

 private:
  bool Adopt(const ProcessPath& process);
  void Drop(pid_t pid);
  [[nodiscard]] std::vector<std::shared_ptr<WatchedJvm>> Jvms() const;

  const Config config_;
  ProcessTable processes_;
  VerboseGcFollower logs_;
  std::set<std::string> warned_;
  mutable std::mutex mutex_;
  std::map<pid_t, std::shared_ptr<WatchedJvm>> jvms_;
};

}  // namespace jvm_exporter
