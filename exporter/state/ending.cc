#include "exporter/state/ending.h"

#include <sys/stat.h>

#include <algorithm>
#include <optional>

#include "exporter/format/json_fields.h"
#include "hooks/process/procfs.h"

namespace jvm_exporter {
namespace {

using namespace std::chrono_literals;

constexpr const char *kCertain = "certain", *kInferred = "inferred", *kOutOfMemory = "out_of_memory";
constexpr std::int64_t kStatusOfExitOnOutOfMemoryError = 3;

std::optional<Ending> FromCrashLog(const Run& run, WallTime next_start) {
  for (const std::string& path : run.identity.crash_logs) {
    struct stat file{};
    if (stat(path.c_str(), &file) != 0 || !S_ISREG(file.st_mode)) continue;
    // In a container every run has the same pid. A file's clock lags by some milliseconds.
    const WallTime written =
        TimeOf(static_cast<double>(file.st_mtim.tv_sec) + static_cast<double>(file.st_mtim.tv_nsec) / 1e9);
    if (written < run.vitals.time - 2min || written < run.identity.started - 20ms ||
        written > std::min(run.vitals.time + 10min, next_start))
      continue;
    const std::string top = ReadKernelFile(path, 4096).value_or("");
    if (top.find("pid=" + std::to_string(run.identity.pid) + ",") == std::string::npos) continue;
    // Below the first rule comes the command line, with flags such as HeapDumpOnOutOfMemoryError.
    const std::string cause = top.substr(0, top.find("\n-----"));
    const bool ran_out = cause.find("OutOfMemory encountered") != std::string::npos ||
                         cause.find("insufficient memory") != std::string::npos;
    return Ending{ran_out ? kOutOfMemory : "crash", kCertain, "Its crash log is " + path + "."};
  }
  return std::nullopt;
}

bool RanOutAtTheEnd(const PastRun& past) {
  return std::ranges::any_of(past.incidents, [&](const std::string& line) {
    const Json incident = ParseShallow(line);
    const Json time = incident.value("last_time", incident.at("time"));
    return incident.at("type") == kOutOfMemory && time.is_number() &&
           TimeOf(time.get<double>()) > past.run.vitals.time - 10s;
  });
}

bool IsAbove(std::optional<Bytes> used, std::optional<Bytes> max, double share) {
  return used && max && static_cast<double>(*used) > share * static_cast<double>(*max);
}

}  // namespace

Ending JudgeEnding(const PastRun& past, WallTime next_start) {
  const auto& [identity, vitals, farewell] = past.run;
  if (std::optional<Ending> crash = FromCrashLog(past.run, next_start)) return *crash;
  if (farewell.signal) return {"signal", kCertain, "It got " + *farewell.signal + "."};
  const std::string status = farewell.status ? " with status " + std::to_string(*farewell.status) : "";
  if (identity.exits_at_out_of_memory && !farewell.shut_down && farewell.status == kStatusOfExitOnOutOfMemoryError) {
    return {kOutOfMemory, kCertain, "-XX:+ExitOnOutOfMemoryError ended it."};
  }
  if (farewell.status.value_or(0) != 0 && RanOutAtTheEnd(past)) {
    return {kOutOfMemory, kInferred, "It exited" + status + " just after an OutOfMemoryError."};
  }
  if (farewell.shut_down || farewell.status) return {"exit", kCertain, "It exited" + status + "."};
  const bool was_full = IsAbove(vitals.heap_after_gc, vitals.heap_max, 0.85) ||
                        IsAbove(vitals.metaspace_committed, vitals.metaspace_max, 0.9);
  if (identity.vanishes_at_out_of_memory && (was_full || RanOutAtTheEnd(past))) {
    return {kOutOfMemory, kInferred, "It was nearly full, and its flags end it at an OutOfMemoryError."};
  }
  if (IsAbove(vitals.container_used, vitals.container_limit, 0.95)) {
    return {kOutOfMemory, kInferred, "Its container was at the memory limit, where the kernel kills."};
  }
  return {"killed", kInferred, "It did not shut down, and no crash log was found."};
}

}  // namespace jvm_exporter
