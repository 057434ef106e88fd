#include "hooks/process/machine_source.h"

#include <algorithm>
#include <charconv>
#include <set>
#include <utility>
#include <vector>

#include "hooks/process/fields.h"
#include "hooks/process/procfs.h"
#include "metrics/catalog/process.h"

namespace jvm_exporter {
namespace {

/// All that is wanted of cpuinfo and stat is at their start, and on a large machine they are long.
constexpr std::size_t kHead = 1024;

constexpr std::string_view kModes[] = {"user", "system", "idle", "steal"};
/// The mode of each column of stat: user, nice, system, idle, iowait, irq, softirq, steal.
constexpr std::size_t kModeOfColumn[] = {0, 0, 1, 2, 2, 1, 1, 3};

void AddTopology(const std::string& folder, Snapshot& out) {
  std::set<std::string> sockets, cores;
  int threads = 0;
  const auto add = [&](std::int64_t cpu) {
    const std::string topology = folder + "/cpu" + std::to_string(cpu) + "/topology/";
    // A processor that is offline has neither.
    const auto socket = ReadKernelFile(topology + "physical_package_id");
    const auto siblings = ReadKernelFile(topology + "thread_siblings_list");
    if (!socket || !siblings) return;
    sockets.insert(*socket);
    cores.insert(*siblings);
    ++threads;
  };
  ForEachNumberIn(folder, add, "cpu");
  if (threads == 0) return;
  out.Add(family::kMachineSockets, {}, sockets.size());
  out.Add(family::kMachineCores, {}, cores.size());
  out.Add(family::kMachineHardwareThreads, {}, threads);
}

void AddMemory(std::string_view meminfo, Snapshot& out) {
  AddKibField(meminfo, "MemTotal", family::kMachineMemory, out);
  const auto total = CountField(meminfo, "MemTotal"), available = CountField(meminfo, "MemAvailable");
  if (total && available) out.Add(family::kMachineMemoryUsed, {}, static_cast<double>(*total - *available) * 1024);
}

void AddLoad(std::string_view loadavg, Snapshot& out) {
  double load = -1;
  std::from_chars(loadavg.begin(), loadavg.end(), load);
  if (load >= 0) out.Add(family::kMachineLoad, {}, load);
}

}  // namespace

MachineSource::MachineSource(std::string procfs, const std::string& sysfs) : procfs_(std::move(procfs)) {
  const std::string system = sysfs + "/devices/system";
  const std::string cpuinfo = ReadKernelFile(procfs_ + "/cpuinfo", kHead).value_or("");
  const std::string clock = ReadKernelFile(system + "/clocksource/clocksource0/current_clocksource").value_or("");
  hardware_->Add(family::kMachineInfo, {Trim(Field(cpuinfo, "model name").value_or("")), Trim(clock)}, 1);
  AddTopology(system + "/cpu", *hardware_);
}

void MachineSource::Read(Snapshot& out) {
  out.Share(hardware_);
  AddCpuTime(out);
  AddMemory(ReadKernelFile(procfs_ + "/meminfo", kHead).value_or(""), out);
  AddLoad(ReadKernelFile(procfs_ + "/loadavg").value_or(""), out);
}

void MachineSource::AddCpuTime(Snapshot& out) {
  const std::string stat = ReadKernelFile(procfs_ + "/stat", kHead).value_or("");
  const std::vector<std::string_view> columns = Split(Field(stat, "cpu").value_or(""));
  if (columns.size() < std::size(kModeOfColumn)) return;
  std::array<std::uint64_t, std::size(kModes)> ticks{};
  for (std::size_t i = 0; i < std::size(kModeOfColumn); ++i) {
    ticks[kModeOfColumn[i]] += LeadingCount(columns[i]).value_or(0);
  }
  for (std::size_t mode = 0; mode < ticks.size(); ++mode) {
    // The kernel's idle and iowait times can step back.
    cpu_seconds_[mode] = std::max(cpu_seconds_[mode], TicksToSeconds(static_cast<std::int64_t>(ticks[mode])));
    out.Add(family::kMachineCpu, {kModes[mode]}, cpu_seconds_[mode]);
  }
}

}  // namespace jvm_exporter
