#pragma once

#include <sys/types.h>

#include <ctime>
#include <filesystem>
#include <iterator>
#include <string>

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

/// Those whose name begins so.
inline std::size_t ThreadsNamed(pid_t pid, const std::string& beginning) {
  std::size_t count = 0;
  for (const auto& task : std::filesystem::directory_iterator("/proc/" + std::to_string(pid) + "/task")) {
    if (ReadFile(task.path() / "comm").starts_with(beginning)) ++count;
  }
  return count;
}

/// How often the threads of that name have gone to sleep.
inline long SleepsOf(pid_t pid, const std::string& name) {
  long sleeps = 0;
  for (const auto& task : std::filesystem::directory_iterator("/proc/" + std::to_string(pid) + "/task")) {
    const std::string status = ReadFile(task.path() / "status"), key = "\nvoluntary_ctxt_switches:";
    if (status.starts_with("Name:\t" + name + "\n")) sleeps += std::stol(status.substr(status.find(key) + key.size()));
  }
  return sleeps;
}

}  // namespace jvm_exporter::test
