#pragma once

#include <string>
#include <string_view>

#include "metrics/heap/records.h"

namespace jvm_exporter {

/// Reads the timestamps of a log, such as "2021-02-26T11:17:25.033". They name no zone, so they are taken to be in
/// ours.
class VerboseClock {
 public:
  /// For text that is no timestamp it gives the last time again, or at first the time at which it was made.
  WallTime Read(std::string_view timestamp);

 private:
  /// Asking the C library about the zone is slow, so it is done once for each minute of the log.
  std::string minute_text_;
  WallTime minute_;
  WallTime last_ = std::chrono::system_clock::now();
};

}  // namespace jvm_exporter
