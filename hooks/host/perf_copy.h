#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>

#include "hooks/hotspot/perf_data.h"
#include "hooks/source/descriptor.h"

namespace jvm_exporter {

/// A copy of a PerfData file. The file is never mapped, because its owner could then end this process with SIGBUS by
/// truncating it. Not thread-safe.
class PerfCopy {
 public:
  /// Throws std::runtime_error if `size` is more than PerfData can be.
  PerfCopy(Descriptor file, std::size_t size);

  /// Copies the file again. All copies on a thread share one buffer, so the result lasts until it reads any. Throws
  /// std::runtime_error with a reason that is fit for a label; a later call may succeed.
  const PerfData& Read();

 private:
  Descriptor file_;
  std::size_t words_;
  std::uint64_t magic_and_version_ = 0;
  std::optional<PerfData> index_;
};

}  // namespace jvm_exporter
