#pragma once

#include <chrono>
#include <ctime>
#include <optional>

namespace jvm_exporter {

/// Nothing if there is no such clock, as for a thread that has ended.
inline std::optional<std::chrono::nanoseconds> ReadClock(clockid_t clock) {
  timespec now{};
  if (clock_gettime(clock, &now) != 0) return std::nullopt;
  return std::chrono::seconds(now.tv_sec) + std::chrono::nanoseconds(now.tv_nsec);
}

inline std::chrono::nanoseconds ThreadCpuTime() { return *ReadClock(CLOCK_THREAD_CPUTIME_ID); }

/// Runs `work`, and returns how long to rest after it so that it takes a two-thousandth of a core.
template <typename Work>
std::chrono::seconds RestAfter(Work work) {
  const std::chrono::nanoseconds before = ThreadCpuTime();
  work();
  return std::chrono::duration_cast<std::chrono::seconds>((ThreadCpuTime() - before) * 2000);
}

}  // namespace jvm_exporter
