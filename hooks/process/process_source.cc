#include "hooks/process/process_source.h"

#include <linux/magic.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <sys/vfs.h>

#include <cmath>
#include <stdexcept>
#include <string>
#include <utility>

#include "hooks/process/clocks.h"
#include "hooks/process/fields.h"
#include "metrics/catalog/process.h"
#include "metrics/records.h"

namespace jvm_exporter {
namespace {

/// Listing costs about half a microsecond a descriptor. A long list is kept for 500 times what it took.
constexpr std::int64_t kLongList = 1000;
constexpr std::chrono::microseconds kRestPerDescriptor(250);

/// procfs has it in whole seconds only. It is rounded so that every reader gets the same number.
double BootTime() { return std::round(Seconds(*ReadClock(CLOCK_REALTIME) - *ReadClock(CLOCK_BOOTTIME)) * 100) / 100; }

/// procfs counts these for each thread alone, and forgets those that have ended.
void AddOwnContextSwitches(Snapshot& out) {
  rusage usage{};
  if (getrusage(RUSAGE_SELF, &usage) != 0) return;
  out.Add(family::kProcessContextSwitches, {"voluntary"}, usage.ru_nvcsw);
  out.Add(family::kProcessContextSwitches, {"involuntary"}, usage.ru_nivcsw);
}

}  // namespace

ProcessSource::ProcessSource(ProcessPath process) : process_(std::move(process)), boot_time_(BootTime()) {}

void ProcessSource::Read(Snapshot& out) {
  const std::optional<TaskStat> stat = TaskStat::Parse(RequireKernelFile(process_ / "stat"));
  if (!stat) throw std::runtime_error(process_ / "stat" + " is not in the kernel's format");
  out.Add(family::kProcessCpu, {}, stat->user_seconds + stat->system_seconds);
  out.Add(family::kProcessCpuByMode, {"user"}, stat->user_seconds);
  out.Add(family::kProcessCpuByMode, {"system"}, stat->system_seconds);
  out.Add(family::kProcessStartTime, {}, boot_time_ + stat->started_after_boot_seconds);
  out.Add(family::kProcessThreads, {}, stat->threads);

  const std::string status = ReadKernelFile(process_ / "status").value_or("");
  AddKibField(status, "VmSize", family::kProcessVirtualMemory, out);
  AddKibField(status, "VmRSS", family::kProcessResidentMemory, out);
  AddKibField(status, "VmSwap", family::kProcessSwap, out);

  const std::string limits = ReadKernelFile(process_ / "limits").value_or("");
  if (const auto most = CountField(limits, "Max open files")) out.Add(family::kProcessMaxFds, {}, *most);
  if (const auto open = CountDescriptors()) out.Add(family::kProcessOpenFds, {}, *open);
  if (!process_.pid) AddOwnContextSwitches(out);
}

std::optional<std::int64_t> ProcessSource::CountDescriptors() {
  const std::string folder = process_ / "fd";
  // Since Linux 6.2 the count is the folder's size.
  struct statfs filesystem{};
  struct stat status{};
  if (statfs(folder.c_str(), &filesystem) == 0 && filesystem.f_type == PROC_SUPER_MAGIC &&
      stat(folder.c_str(), &status) == 0 && status.st_size > 0) {
    return status.st_size;
  }
  const auto now = std::chrono::steady_clock::now();
  if (listed_descriptors_ < kLongList || now >= next_listing_) {
    // Our own list has the descriptor that reads it.
    std::int64_t count = process_.pid ? 0 : -1;
    if (!ForEachNumberIn(folder, [&](std::int64_t) { ++count; }) || count < 0) return std::nullopt;
    listed_descriptors_ = count;
    next_listing_ = now + count * kRestPerDescriptor;
  }
  return listed_descriptors_;
}

}  // namespace jvm_exporter
