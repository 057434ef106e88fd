#include "tests/support/fake_procfs.h"

#include <sys/stat.h>

#include <sstream>

namespace jvm_exporter::test {

std::string RealPerfData(const std::string& collector) {
  return ReadFile(SOURCE_DIR "/tests/fuzz/corpus/perf_data/jdk17_" + collector);
}

FakeProcfs::FakeProcfs() { files_.Write("self/mountinfo", "1 0 0:1 / /sys/fs/cgroup rw - cgroup2 cgroup2 rw\n"); }

std::string FakeProcfs::Add(pid_t pid, const FakeJvm& jvm) const {
  const std::string id = std::to_string(pid);
  const std::string uid = "\t" + std::to_string(jvm.uid);
  std::string file = files_.Write(id + "/root/tmp/hsperfdata_app/1", jvm.perf_data);
  struct stat status{};
  stat(file.c_str(), &status);
  std::ostringstream maps;
  maps << "7e0000000000-7e0000100000 r-xp 00000000 fe:00 77    /opt/java/lib/server/libjvm.so\n"
       << "7f0000000000-" << std::hex << 0x7f0000000000 + (jvm.mapped != 0 ? jvm.mapped : jvm.perf_data.size())
       << " rw-s 00000000 fe:00 " << std::dec << status.st_ino << "    /tmp/hsperfdata_app/1\n";
  Write(pid, "maps", maps.str());
  Write(pid, "stat",
        id + " (java) S 1 1 1 0 -1 0 0 0 0 0 250 50 0 0 20 0 19 0 " + std::to_string(jvm.started) + " 0 0\n");
  Write(pid, "status",
        "Uid:" + uid + uid + uid + uid + "\nNSpid:\t" + id +
            "\t1\nVmSize:\t900000 kB\nVmRSS:\t40000 kB\nVmSwap:\t0 kB\n");
  Write(pid, "comm", "java\n");
  Write(pid, "cmdline", std::string("java\0-jar\0shop.jar\0secret\0", 26));
  Write(pid, "limits", "Max open files            1024                 4096                 files\n");
  Write(pid, "fd/0", "");
  Write(pid, "cgroup", "0::" + jvm.cgroup + "\n");
  const std::string cgroup = "self/root/sys/fs/cgroup" + jvm.cgroup;
  files_.Write(cgroup + "/memory.max", "100000000\n");
  files_.Write(cgroup + "/memory.current", "50000000\n");
  files_.Write(cgroup + "/memory.stat", "active_file 0\ninactive_file 10000000\n");
  return file;
}

void FakeProcfs::Remove(pid_t pid) const { std::filesystem::remove_all(files_ / std::to_string(pid)); }

void FakeProcfs::Write(pid_t pid, const std::string& name, const std::string& content) const {
  files_.Write(std::to_string(pid) + "/" + name, content);
}

}  // namespace jvm_exporter::test
