#pragma once

#include <chrono>
#include <cstdint>
#include <optional>

#include "hooks/process/procfs.h"
#include "metrics/model/source.h"

namespace jvm_exporter {

/// The `process_*` families of one process. It keeps no descriptor open, so reading throws while there is none to be
/// had, as it does once the process is gone. What only the process's owner may read is left out for others.
class ProcessSource final : public Source {
 public:
  explicit ProcessSource(ProcessPath process = {});

  void Read(Snapshot& out) override;

 private:
  std::optional<std::int64_t> CountDescriptors();

  ProcessPath process_;
  /// False for a copy of procfs, in which the size of a folder means nothing.
  bool is_procfs_;
  double boot_time_;
  std::optional<TaskStat> stat_;
  std::int64_t listed_descriptors_ = 0;
  std::chrono::steady_clock::time_point next_listing_;
};

}  // namespace jvm_exporter
