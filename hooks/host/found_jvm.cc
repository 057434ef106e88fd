#include "hooks/host/found_jvm.h"

#include <pwd.h>

#include <array>
#include <stdexcept>
#include <vector>

#include "hooks/host/app_name.h"
#include "hooks/host/perf_mapping.h"
#include "hooks/hotspot/perf_heap.h"
#include "hooks/process/fields.h"
#include "metrics/model/text.h"

namespace jvm_exporter {
namespace {

constexpr std::size_t kMaxCommandLine = std::size_t{1} << 20;

std::string UserName(uid_t uid) {
  passwd entry{};
  passwd* found = nullptr;
  std::array<char, 4096> text{};
  getpwuid_r(uid, &entry, text.data(), text.size(), &found);
  return found != nullptr ? found->pw_name : std::to_string(uid);
}

/// Docker, containerd, CRI-O and Podman all put 64 hexadecimal digits in a cgroup's name. The last is the innermost.
std::string ContainerId(std::string_view cgroups) {
  std::string_view id;
  for (const std::string_view word : Split(cgroups, "/-.:\n")) {
    if (word.size() == 64 && word.find_first_not_of("0123456789abcdef") == std::string_view::npos) id = word;
  }
  return std::string(id);
}

/// Anyone may read the names of a process's threads. HotSpot has named them since JDK 9.
bool HasVmThread(const ProcessPath& process) {
  bool found = false;
  int left = 256;
  ForEachNumberIn(process / "task", [&](std::int64_t id) {
    found = found || (left-- > 0 && ReadKernelFile(process / "task/" + std::to_string(id) + "/comm") == "VM Thread\n");
  });
  return found;
}

bool HasLibrary(std::string_view maps, std::string_view name) { return maps.find(name) != std::string_view::npos; }

std::unique_ptr<PerfCopy> OpenPerfData(const FoundJvm& jvm, std::string_view maps, std::string_view status) {
  if (maps.empty()) throw std::runtime_error("no permission to read the process");
  const std::vector<std::string_view> pids = Split(Field(status, "NSpid").value_or(""));
  const std::optional<PerfMapping> mapping = PerfMapping::Find(maps, pids.empty() ? "" : pids.back());
  if (mapping) return std::make_unique<PerfCopy>(mapping->Open(jvm.process, jvm.uid), mapping->size);
  if (HasLibrary(maps, "/libj9vm")) throw std::runtime_error("OpenJ9 has no PerfData: follow its verbose GC log");
  throw std::runtime_error(
      "PerfData is off or not shared: -XX:-UsePerfData, -XX:+PerfDisableSharedMem or no writable /tmp");
}

}  // namespace

std::optional<FoundJvm> InspectProcess(const ProcessPath& process) {
  const std::string maps = ReadKernelFile(process / "maps", kMaxMapsSize).value_or("");
  const std::string name(Trim(ReadKernelFile(process / "comm").value_or("")));
  const bool is_java = name == "java";
  if (!(maps.empty() ? is_java || HasVmThread(process) : HasLibrary(maps, "/libjvm.so"))) return std::nullopt;
  const std::string status = ReadKernelFile(process / "status").value_or("");
  // Real, effective, saved and for files.
  const std::vector<std::string_view> uids = Split(Field(status, "Uid").value_or(""));
  const std::optional<std::int64_t> uid = uids.size() > 1 ? LeadingCount(uids[1]) : std::nullopt;
  if (!uid) return std::nullopt;

  FoundJvm jvm{.process = process, .uid = static_cast<uid_t>(*uid)};
  jvm.user = UserName(jvm.uid);
  jvm.container_id = ContainerId(ReadKernelFile(process / "cgroup").value_or(""));
  const std::string command_line = ReadKernelFile(process / "cmdline", kMaxCommandLine).value_or("");
  try {
    std::unique_ptr<PerfCopy> perf = OpenPerfData(jvm, maps, status);
    const PerfData& data = perf->Read();
    jvm.app = AppFromPerfData(data);
    jvm.rules = RulesOf(data, command_line);
    jvm.perf = std::move(perf);
  } catch (const std::runtime_error& error) {
    jvm.problem = error.what();
    if (is_java) jvm.app = AppFromCommandLine(command_line);
  }
  if (jvm.app.empty()) jvm.app = name.empty() ? "unknown" : ValidText(name);
  return jvm;
}

}  // namespace jvm_exporter
