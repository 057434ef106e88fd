#pragma once

#include <sys/types.h>

#include <cstddef>
#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <string_view>

#include "metrics/model/snapshot.h"

namespace jvm_exporter {

/// Where a process is described. The default is this process.
struct ProcessPath {
  std::string procfs = "/proc";
  /// None for "self", which is right even where procfs belongs to another PID namespace.
  std::optional<pid_t> pid{};

  [[nodiscard]] std::string operator/(std::string_view name) const;
};

inline constexpr std::size_t kMaxKernelFileSize = std::size_t{16} << 20;

/// The first `most` bytes of a file that the kernel makes up. Nothing if it is not there or not ours to read; any other
/// failure, such as having no descriptor left, is a std::system_error that names the file.
std::optional<std::string> ReadKernelFile(const std::string& path, std::size_t most = kMaxKernelFileSize);

/// The same, but every failure throws.
std::string RequireKernelFile(const std::string& path, std::size_t most = kMaxKernelFileSize);

/// Visits the entries of a folder that are named `prefix` and a number. Returns false, or throws, where ReadKernelFile
/// would.
bool ForEachNumberIn(const std::string& folder, const std::function<void(std::int64_t)>& visit,
                     std::string_view prefix = "");

/// All of this process's threads, in some microseconds however many there are.
std::optional<std::int64_t> CountOwnThreads();

/// The `stat` file of a process.
struct TaskStat {
  double user_seconds = 0;
  double system_seconds = 0;
  std::int64_t threads = 0;
  double started_after_boot_seconds = 0;

  /// Nothing if the text is not such a file.
  static std::optional<TaskStat> Parse(std::string_view text);
};

double TicksToSeconds(std::int64_t ticks);

/// Adds a field such as "VmRSS: 1768 kB", in bytes, if `text` has it.
void AddKibField(std::string_view text, std::string_view key, const Family& family, Snapshot& out);

}  // namespace jvm_exporter
