#pragma once

#include <chrono>
#include <string>
#include <vector>

namespace jvm_exporter {

/// Which JVMs host mode watches. Every list holds shell patterns, and an empty one of what to include includes all.
struct HostOptions {
  std::vector<std::string> include_apps;
  std::vector<std::string> exclude_apps;
  std::vector<std::string> include_users;
  std::vector<std::string> exclude_users;
  /// Absolute.
  std::vector<std::string> verbose_gc_logs;
  std::chrono::milliseconds poll_interval{250};

  bool operator==(const HostOptions&) const = default;
};

}  // namespace jvm_exporter
