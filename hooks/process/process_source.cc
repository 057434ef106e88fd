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
#include "metrics/heap/records.h"

namespace jvm_exporter {
namespace {

/// Listing costs about half a microsecond a descriptor. A long list is kept for 500 times what it took.
constexpr std::int64_t kLongList = 1000;
constexpr std::chrono::microseconds kRestPerDescriptor(250);

/// procfs has it in whole seconds only. It is rounded so that every reader gets the same number.
double BootTime() { return std::round(Seconds(*ReadClock(CLOCK_REALTIME) - *ReadClock(CLOCK_BOOTTIME)) * 100) / 100; }

bool IsProcfs(const std::string& path) {
  struct statfs filesystem{};
  return statfs(path.c_str(), &filesystem) == 0 && filesystem.f_type == PROC_SUPER_MAGIC;
}

void AddCpuTime(double user, double system, Snapshot& out) {
  out.Add(family::kProcessCpu, {}, std::round((user + system) * 1e6) / 1e6);
  out.Add(family::kProcessCpuByMode, {"user"}, user);
  out.Add(family::kProcessCpuByMode, {"system"}, system);
}

/// For this process, system calls are cheaper than procfs, whose `stat` walks all threads twice. They also count the
/// context switches of all threads, where procfs has each one's alone.
void AddOwnUsage(Snapshot& out) {
  if (rusage usage{}; getrusage(RUSAGE_SELF, &usage) == 0) {
    const auto seconds = [](timeval time) {
      return Seconds(std::chrono::seconds(time.tv_sec) + std::chrono::microseconds(time.tv_usec));
    };
    AddCpuTime(seconds(usage.ru_utime), seconds(usage.ru_stime), out);
    out.Add(family::kProcessContextSwitches, {"voluntary"}, usage.ru_nvcsw);
    out.Add(family::kProcessContextSwitches, {"involuntary"}, usage.ru_nivcsw);
  }
  if (rlimit limit{}; getrlimit(RLIMIT_NOFILE, &limit) == 0) out.Add(family::kProcessMaxFds, {}, limit.rlim_cur);
}

}  // namespace

ProcessSource::ProcessSource(ProcessPath process)
    : process_(std::move(process)), is_procfs_(IsProcfs(process_.procfs)), boot_time_(BootTime()) {}

void ProcessSource::Read(Snapshot& out) {
  if (process_.pid || !stat_) {
    stat_ = TaskStat::Parse(RequireKernelFile(process_ / "stat"));
    if (!stat_) throw std::runtime_error(process_ / "stat" + " is not in the kernel's format");
  }
  const std::string status = ReadKernelFile(process_ / "status").value_or("");
  out.Add(family::kProcessStartTime, {}, boot_time_ + stat_->started_after_boot_seconds);
  out.Add(family::kProcessThreads, {}, CountField(status, "Threads").value_or(stat_->threads));
  AddKibField(status, "VmSize", family::kProcessVirtualMemory, out);
  AddKibField(status, "VmRSS", family::kProcessResidentMemory, out);
  AddKibField(status, "VmSwap", family::kProcessSwap, out);
  if (const auto open = CountDescriptors()) out.Add(family::kProcessOpenFds, {}, *open);
  if (process_.pid) {
    AddCpuTime(stat_->user_seconds, stat_->system_seconds, out);
    const std::string limits = ReadKernelFile(process_ / "limits").value_or("");
    if (const auto most = CountField(limits, "Max open files")) out.Add(family::kProcessMaxFds, {}, *most);
  } else {
    AddOwnUsage(out);
  }
}

std::optional<std::int64_t> ProcessSource::CountDescriptors() {
  const std::string folder = process_ / "fd";
  // Since Linux 6.2 the count is the folder's size.
  if (struct stat status{}; is_procfs_ && stat(folder.c_str(), &status) == 0 && status.st_size > 0)
    return status.st_size;
  const auto now = std::chrono::steady_clock::now();
  if (listed_descriptors_ < kLongList || now >= next_listing_) {
    // Our own list has the descriptor that reads it.
    std::int64_t count = process_.pid ? 0 : -1;
    const bool readable = ForEachNumberIn(folder, [&](std::int64_t) { ++count; });
    if (!readable || count < 0) return std::nullopt;
    listed_descriptors_ = count;
    next_listing_ = now + count * kRestPerDescriptor;
  }
  return listed_descriptors_;
}

}  // namespace jvm_exporter
