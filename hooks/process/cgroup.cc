#include "hooks/process/cgroup.h"

#include <algorithm>
#include <cstdint>
#include <utility>

#include "hooks/process/fields.h"
#include "metrics/catalog/process.h"

namespace jvm_exporter {
namespace {

/// What the two versions call the same things.
struct Dialect {
  const char *memory_limit, *memory_usage, *active_cache, *inactive_cache, *throttled_time;
  double throttled_units_per_second;
};
constexpr Dialect kV1 = {"memory.limit_in_bytes", "memory.usage_in_bytes", "total_active_file",
                         "total_inactive_file",   "throttled_time",        1e9};
constexpr Dialect kV2 = {"memory.max", "memory.current", "active_file", "inactive_file", "throttled_usec", 1e6};

const Dialect& DialectOf(const CgroupFolders& folders) { return folders.version == CgroupVersion::kV1 ? kV1 : kV2; }

std::string TextOf(const std::string& path) { return ReadKernelFile(path, 64 << 10).value_or(""); }

/// Nothing for "max" and "-1", which mean no limit.
std::optional<std::int64_t> CountIn(const std::string& path) { return LeadingCount(TextOf(path)); }

/// Version 1 writes no limit as the largest number of whole pages.
std::optional<Bytes> RealLimit(std::optional<Bytes> limit) { return limit < Bytes{1} << 62 ? limit : std::nullopt; }

/// The lowest limit and its folder, or no limit and the process's own folder. Of equal limits the outermost is reached
/// first, since its usage includes that of the others.
template <typename ReadLimit>
auto Tightest(const CgroupFolders& folders, ReadLimit read_limit) {
  std::pair<decltype(read_limit("")), std::string> tightest = {std::nullopt, folders.paths.front()};
  for (const std::string& folder : folders.paths) {
    const auto limit = read_limit(folder);
    if (limit && (!tightest.first || limit <= tightest.first)) tightest = {limit, folder};
  }
  return tightest;
}

std::optional<ContainerMemory> ReadMemory(const CgroupFolders& folders, Snapshot& out) {
  const Dialect& names = DialectOf(folders);
  auto [limit, folder] =
      Tightest(folders, [&](const std::string& path) { return RealLimit(CountIn(path + names.memory_limit)); });
  const std::string stat = TextOf(folder + "memory.stat");
  // Version 1 also tells of a limit on an ancestor that is out of sight.
  const std::optional<Bytes> inherited = RealLimit(CountField(stat, "hierarchical_memory_limit"));
  if (inherited && (!limit || inherited < limit)) limit = inherited;
  if (limit) out.Add(family::kContainerMemoryLimit, {}, *limit);

  const std::optional<Bytes> usage = CountIn(folder + names.memory_usage);
  if (usage) out.Add(family::kContainerMemoryUsage, {}, *usage);
  const std::optional<Bytes> active = CountField(stat, names.active_cache);
  const std::optional<Bytes> inactive = CountField(stat, names.inactive_cache);
  if (!usage || !active || !inactive) return std::nullopt;
  Bytes unreclaimable = *usage;
  // The kernel's own caches, as of directory entries. Version 1 does not tell them from the rest of its memory.
  const Bytes slab = CountField(stat, "slab_reclaimable").value_or(0);
  for (const Bytes cache : {*active, *inactive, slab}) unreclaimable -= std::min(cache, unreclaimable);
  out.Add(family::kContainerMemoryUnreclaimable, {}, unreclaimable);
  return ContainerMemory{limit, *usage, unreclaimable};
}

std::optional<double> CoresAllowed(CgroupVersion version, const std::string& folder) {
  const bool is_v1 = version == CgroupVersion::kV1;
  const std::string text = TextOf(folder + (is_v1 ? "cpu.cfs_quota_us" : "cpu.max"));
  const std::optional<std::int64_t> quota = LeadingCount(text);
  if (!quota) return std::nullopt;
  const std::optional<std::int64_t> period = is_v1 ? CountIn(folder + "cpu.cfs_period_us") : CountAfter(text, " ");
  if (period.value_or(0) == 0) return std::nullopt;
  return static_cast<double>(*quota) / static_cast<double>(*period);
}

void ReadCpu(const CgroupFolders& folders, Snapshot& out) {
  const auto [cores, folder] =
      Tightest(folders, [&](const std::string& path) { return CoresAllowed(folders.version, path); });
  if (!cores) return;
  out.Add(family::kContainerCpuLimit, {}, *cores);
  const std::string stat = TextOf(folder + "cpu.stat");
  const auto add = [&](const Family& family, std::string_view key, double units) {
    if (const auto count = CountField(stat, key)) out.Add(family, {}, static_cast<double>(*count) / units);
  };
  const Dialect& names = DialectOf(folders);
  add(family::kContainerCpuPeriods, "nr_periods", 1);
  add(family::kContainerCpuThrottledPeriods, "nr_throttled", 1);
  add(family::kContainerCpuThrottledTime, names.throttled_time, names.throttled_units_per_second);
}

void ReadTasks(const CgroupFolders& folders, Snapshot& out) {
  const auto [limit, folder] = Tightest(folders, [](const std::string& path) { return CountIn(path + "pids.max"); });
  if (!limit) return;
  out.Add(family::kContainerTaskLimit, {}, *limit);
  if (const auto tasks = CountIn(folder + "pids.current")) out.Add(family::kContainerTasks, {}, *tasks);
}

}  // namespace

Cgroup::Cgroup(ProcessPath process) : process_(std::move(process)) {}

std::optional<ContainerMemory> Cgroup::Read(Snapshot& out) {
  Locate();
  if (cpu_) ReadCpu(*cpu_, out);
  if (pids_) ReadTasks(*pids_, out);
  return memory_ ? ReadMemory(*memory_, out) : std::nullopt;
}

void Cgroup::Locate() {
  std::string membership = TextOf(process_ / "cgroup");
  if (membership == membership_) return;
  membership_.clear();
  memory_ = cpu_ = pids_ = std::nullopt;
  // The reader's own mounts need no privilege and show more ancestors. A reader in a container of its own has to look
  // through the mounts of the process.
  for (const ProcessPath& viewer : {ProcessPath{process_.procfs}, process_}) {
    if (memory_ && cpu_ && pids_) break;
    const std::string mounts = ReadKernelFile(viewer / "mountinfo").value_or("");
    for (const auto& [controller, folders] : {std::pair{"memory", &memory_}, {"cpu", &cpu_}, {"pids", &pids_}}) {
      if (!*folders) *folders = FindCgroupFolders(controller, membership, mounts, viewer / "root");
    }
  }
  membership_ = std::move(membership);
}

}  // namespace jvm_exporter
