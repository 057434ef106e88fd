#pragma once

#include <cstdint>
#include <string>
#include <vector>

namespace jvm_exporter::test {

struct LoggedPause {
  /// kPhase is a pause of a concurrent cycle, and kMinorPhase one of generational ZGC's minor cycles.
  enum class Kind : std::uint8_t { kYoung, kFull, kPhase, kMinorPhase };

  Kind kind;
  /// All that the log says of it, the cause included.
  std::string line;
  double seconds;
};

/// The pauses in the log of a Jvm with `gc_log`, in JDK 8's format or the later one. Where the log nests a full
/// collection in a young pause, that is one full pause. JDK 8's Remark of an aborted cycle calls no hook, and is
/// left out.
std::vector<LoggedPause> ParseGcLog(const std::string& log);

}  // namespace jvm_exporter::test
