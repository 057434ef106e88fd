#pragma once

#include <cstddef>
#include <map>
#include <memory>
#include <mutex>
#include <set>
#include <string>
#include <vector>

#include "hooks/openj9/rotated_log.h"

namespace jvm_exporter {

/// A JVM that is known from its verbose GC log.
struct LoggedJvm {
  /// The log's path without its rotation number. It stays the same for as long as the JVM's option does.
  std::string name;
  std::shared_ptr<const JvmMetrics> metrics;
  /// False if there is nothing in it that we can read.
  bool understood = true;
};

/// Reads regular files once, each rotated set as one JVM, in the order in which it was written.
/// Throws std::runtime_error, naming the file and the cause, if one cannot be read.
std::vector<LoggedJvm> ReadVerboseGcFiles(const std::vector<std::string>& paths,
                                          const std::vector<ThresholdSpec>& thresholds);

/// Follows the verbose GC logs that match some globs, through rotation and truncation. A JVM appears once all that it
/// had written has been read, and goes when its last file does.
class VerboseGcFollower {
 public:
  /// Of more, those that were written last are followed: with the JVM's default name, each start leaves a new log.
  static constexpr std::size_t kMostJvms = 200;

  /// See FindLogs for the globs.
  VerboseGcFollower(std::vector<std::string> globs, std::vector<ThresholdSpec> thresholds);

  /// For the thread that polls. The logs that still match keep their counts.
  void Configure(std::vector<std::string> globs, std::vector<ThresholdSpec> thresholds);

  /// Reads what has been written since the last call. Returns a sentence for each problem that the last call did not
  /// have. For one thread, about once a second: what the JVM writes over between two calls is lost.
  std::vector<std::string> Poll();

  /// In the order of their names. Thread-safe, and never waits for a file.
  [[nodiscard]] std::vector<LoggedJvm> Jvms() const;

 private:
  /// Lists the logs and reads them. Returns every problem.
  std::set<std::string> CatchUp();

  std::vector<std::string> globs_;
  std::vector<ThresholdSpec> thresholds_;
  std::map<std::string, RotatedLog> logs_;
  std::set<std::string> problems_;
  mutable std::mutex mutex_;
  std::vector<LoggedJvm> jvms_;
};

}  // namespace jvm_exporter
