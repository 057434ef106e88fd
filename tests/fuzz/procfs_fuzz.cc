#include <cstddef>
#include <cstdint>
#include <cstdlib>
#include <string_view>

#include "hooks/process/cgroup_mounts.h"
#include "hooks/process/fields.h"
#include "hooks/process/procfs.h"

// The input stands for each file in turn; for cgroups it is a `cgroup` file, an empty line and a `mountinfo` file.
extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  const std::string_view text(reinterpret_cast<const char*>(data), size);
  jvm_exporter::TaskStat::Parse(text);
  for (const char* key : {"VmRSS", "Max open files", "inactive_file", "cpu"}) {
    if (jvm_exporter::CountField(text, key).value_or(0) < 0) std::abort();
    jvm_exporter::Trim(jvm_exporter::Field(text, key).value_or(""));
  }
  const std::size_t split = text.find("\n\n") + 1;
  for (const char* controller : {"memory", "cpu"}) {
    const auto folders =
        jvm_exporter::FindCgroupFolders(controller, text.substr(0, split), text.substr(split), "/root");
    if (folders && (folders->paths.empty() || !folders->paths.front().starts_with(folders->paths.back()))) std::abort();
  }
  return 0;
}
