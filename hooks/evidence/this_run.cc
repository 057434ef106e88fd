#include "hooks/evidence/this_run.h"

#include <unistd.h>

#include <algorithm>
#include <array>
#include <filesystem>
#include <stdexcept>
#include <utility>

#include "hooks/host/app_name.h"
#include "hooks/hotspot/vm_flags.h"
#include "hooks/hotspot/vm_memory.h"
#include "hooks/process/fields.h"
#include "hooks/process/procfs.h"
#include "metrics/model/text.h"

namespace jvm_exporter {
namespace {

void AddFromHotSpot(const HotSpot& hotspot, RunIdentity& run) {
  const VmStructs& structs = hotspot.structs();
  if (const auto release = structs.Field("Abstract_VM_Version::_s_vm_release")) {
    run.java = ValidText(VmMemory().RequireText(release->location));
  }
  const VmFlags& flags = hotspot.flags();
  run.exits_at_out_of_memory = flags.IsOn("ExitOnOutOfMemoryError");
  // From JDK 21 on that exit runs no handler. JDK 8's JVM calls itself 25, as in "25.472-b08".
  const bool skips_handlers =
      LeadingCount(run.java) >= 21 && structs.Field("Abstract_VM_Version::_vm_security_version");
  run.vanishes_at_out_of_memory = (run.exits_at_out_of_memory && skips_handlers) ||
                                  flags.Text("OnOutOfMemoryError").find("kill") != std::string::npos;
  const std::string pid = std::to_string(run.pid), usual = "hs_err_pid" + pid + ".log";
  std::string chosen = flags.Text("ErrorFile");
  for (std::size_t at = 0; (at = chosen.find("%p", at)) != std::string::npos;) chosen.replace(at, 2, pid);
  // In the order in which the JVM tries them.
  for (const std::string& path : {chosen, usual, "/tmp/" + usual}) {
    if (!path.empty()) run.crash_logs.push_back(std::filesystem::absolute(path));
  }
}

}  // namespace

bool IsAToolOfTheJdk() try {
  constexpr std::string_view kTools =
      "jar jarsigner javac javap jcmd jdeps jfr jhsdb jinfo jlink jmap jps jshell jstack jstat keytool";
  const std::string command_line = RequireKernelFile(ProcessPath{} / "cmdline");
  const std::string program = std::filesystem::path(command_line.c_str()).filename();
  const auto words = Split(command_line, std::string_view("\0", 1));
  const bool asks_for_version = words.size() == 2 && words[1].ends_with("-version");
  return asks_for_version || std::ranges::count(Split(kTools), program) != 0;
} catch (const std::runtime_error&) {
  return false;
}

std::string NameOfThisApp(std::string_view command, std::string_view class_path) {
  std::string app = AppFromProperties(command, class_path);
  if (app.empty()) app = ValidText(Trim(ReadKernelFile(ProcessPath{} / "comm").value_or("")));
  return app.empty() ? "unknown" : app;
}

RunIdentity IdentifyThisRun(const HotSpot* hotspot, std::string app, WallTime started) {
  std::array<char, 256> host{};
  gethostname(host.data(), host.size() - 1);
  RunIdentity run{.pid = getpid(), .host = ValidText(host.data()), .app = std::move(app), .started = started};
  try {
    if (hotspot != nullptr) AddFromHotSpot(*hotspot, run);
  } catch (const std::runtime_error&) {
    return run;
  }
  return run;
}

}  // namespace jvm_exporter
