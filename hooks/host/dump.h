#pragma once

#include <sys/types.h>

#include <string>
#include <vector>

#include "hooks/source/source_options.h"
#include "metrics/heap/threshold_spec.h"
#include "metrics/jvm/subject.h"

namespace jvm_exporter {

/// The JVMs of some PerfData files, verbose GC logs and pids, read once. A number is a pid unless a file has that name.
/// The files of a rotated log are one JVM.
class Dump final : public Subject {
 public:
  Dump(const std::vector<std::string>& paths, const std::vector<ThresholdSpec>& thresholds,
       const AllSourceSettings& sources);

  /// One line for each file that could not be read, which starts with its name.
  [[nodiscard]] const std::vector<std::string>& errors() const { return errors_; }

  void VisitValues(const ValueVisitor& visit) const override;

 private:
  struct Jvm {
    std::vector<Label> labels;
    Snapshot values;
  };

  void AddProcess(pid_t pid, const AllSourceSettings& sources);
  bool AddIfPerfData(const std::string& path, const AllSourceSettings& sources);

  std::vector<Jvm> jvms_;
  std::vector<std::string> errors_;
};

}  // namespace jvm_exporter
