#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace jvm_exporter {

enum class CgroupVersion : std::uint8_t { kV1, kV2 };

/// Where one controller keeps its files for a process.
struct CgroupFolders {
  CgroupVersion version = CgroupVersion::kV2;
  /// The process's own cgroup, then each ancestor that the mount shows. Each ends in a slash.
  std::vector<std::string> paths;
};

/// Finds `controller` from the text of a process's `cgroup` file and of a `mountinfo` file, whose mount points are
/// under `root`. Nothing if none of those mounts shows the process's cgroup.
std::optional<CgroupFolders> FindCgroupFolders(std::string_view controller, std::string_view membership,
                                               std::string_view mountinfo, const std::string& root);

}  // namespace jvm_exporter
