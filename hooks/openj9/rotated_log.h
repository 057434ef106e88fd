#pragma once

#include <map>
#include <memory>
#include <set>
#include <string>
#include <vector>

#include "hooks/openj9/log_file.h"
#include "hooks/openj9/verbose_events.h"

namespace jvm_exporter {

/// One JVM's log files, and how far each has been read. Not thread-safe, but its metrics are.
class RotatedLog {
 public:
  explicit RotatedLog(const std::vector<ThresholdSpec>& thresholds);

  void SetThresholds(const std::vector<ThresholdSpec>& thresholds) { metrics_->heap().SetThresholds(thresholds); }

  /// Reads what is new in the files, oldest content first. Returns a sentence for each that could not be read.
  ///
  /// Files change while they are listed and identified, so one look can miss a whole file that the JVM wrote, or the
  /// copy of one that was truncated. So the newest are read, and lost ones forgotten, only once two calls in a row
  /// agree on them. Each call needs the paths listed afresh.
  std::vector<std::string> CatchUp(const std::set<std::string>& paths);

  /// Says that nothing more will be written.
  void Finish();

  [[nodiscard]] std::shared_ptr<const JvmMetrics> metrics() const { return metrics_; }
  /// Whether a file was left for the next CatchUp.
  [[nodiscard]] bool behind() const { return behind_; }
  /// Whether any of the files has had a stanza.
  [[nodiscard]] bool begun() const { return begun_; }
  /// Whether one of those was in the format that we read.
  [[nodiscard]] bool understood() const { return events_.understood(); }

 private:
  /// Paths by their content.
  using Files = std::multimap<FirstTag, std::string>;

  struct Cursor {
    explicit Cursor(StanzaSink& sink) : parser(sink) {}

    StanzaParser parser;
    off_t offset = 0;
    /// The file that was last read.
    ino_t inode = 0;
    int polls_unseen = 0;
  };

  void ReadNews(const std::string& path, const FirstTag& tag);
  void Forget(const Files& present, const std::set<ino_t>& inodes, bool complete);

  std::shared_ptr<JvmMetrics> metrics_;
  VerboseEvents events_;
  std::map<FirstTag, Cursor> cursors_;
  /// The files that the last CatchUp saw.
  Files seen_;
  bool behind_ = false;
  bool begun_ = false;
};

}  // namespace jvm_exporter
