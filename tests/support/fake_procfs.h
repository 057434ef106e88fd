#pragma once

#include <sys/types.h>
#include <unistd.h>

#include <string>

#include "tests/support/temp_dir.h"

namespace jvm_exporter::test {

/// The PerfData that JDK 17 left, with `collector` "g1" or "serial", after running `java -jar shop.jar secret`.
std::string RealPerfData(const std::string& collector = "g1");

struct FakeJvm {
  std::string perf_data = RealPerfData();
  uid_t uid = geteuid();
  /// In clock ticks after boot.
  int started = 100;
  std::string cgroup = "/";
  /// The size that `maps` gives; 0 for that of the file.
  std::size_t mapped = 0;
};

/// A procfs whose processes are made up. Each is PID 1 in a container of its own, and has its own root folder.
class FakeProcfs {
 public:
  FakeProcfs();

  [[nodiscard]] std::string path() const { return files_.path(); }

  /// Returns the path of its PerfData file.
  std::string Add(pid_t pid, const FakeJvm& jvm = {}) const;
  void Remove(pid_t pid) const;
  /// Replaces one of a process's files.
  void Write(pid_t pid, const std::string& name, const std::string& content) const;

 private:
  TempDir files_;
};

}  // namespace jvm_exporter::test
