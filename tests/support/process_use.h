#pragma once

#include <sys/types.h>

#include <ctime>
#include <filesystem>
#include <iterator>
#include <string>
#include <vector>

#include "tests/support/temp_dir.h"

namespace jvm_exporter::test {

// What a process is using, as the kernel tells it.

inline double CpuSeconds(pid_t pid) {
  clockid_t clock = 0;
  timespec time{};
  if (clock_getcpuclockid(pid, &clock) != 0 || clock_gettime(clock, &time) != 0) throw std::runtime_error("no process");
  return static_cast<double>(time.tv_sec) + static_cast<double>(time.tv_nsec) / 1e9;
}

inline double ResidentMiB(pid_t pid) {
  const std::string memory = ReadFile("/proc/" + std::to_string(pid) + "/smaps_rollup");
  return std::stod(memory.substr(memory.find("Rss:") + 4)) / 1024;
}

inline std::ptrdiff_t OpenDescriptors(pid_t pid) {
  return std::distance(std::filesystem::directory_iterator("/proc/" + std::to_string(pid) + "/fd"), {});
}

/// The folders in procfs of the threads whose name begins so.
inline std::vector<std::filesystem::path> TasksNamed(pid_t pid, const std::string& beginning) {
  std::vector<std::filesystem::path> tasks;
  for (const auto& task : std::filesystem::directory_iterator("/proc/" + std::to_string(pid) + "/task")) {
    if (ReadFile(task.path() / "comm").starts_with(beginning)) tasks.push_back(task.path());
  }
  return tasks;
}

inline std::size_t ThreadsNamed(pid_t pid, const std::string& beginning) { return TasksNamed(pid, beginning).size(); }

/// How often those threads have gone to sleep.
inline long SleepsOf(pid_t pid, const std::string& beginning) {
  long sleeps = 0;
  for (const std::filesystem::path& task : TasksNamed(pid, beginning)) {
    const std::string status = ReadFile(task / "status"), key = "\nvoluntary_ctxt_switches:";
    sleeps += std::stol(status.substr(status.find(key) + key.size()));
  }
  return sleeps;
}

inline double CpuSecondsOf(pid_t pid, const std::string& beginning) {
  double seconds = 0;
  for (const auto& task : TasksNamed(pid, beginning)) seconds += std::stod(ReadFile(task / "schedstat")) / 1e9;
  return seconds;
}

}  // namespace jvm_exporter::test
