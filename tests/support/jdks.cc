#include "tests/support/jdks.h"

#include <algorithm>
#include <cstdlib>
#include <set>
#include <sstream>
#include <stdexcept>

#include "tests/support/temp_dir.h"

namespace jvm_exporter::test {
namespace {

namespace fs = std::filesystem;

struct GcRow {
  const char* name;
  const char* flag;
  int first_jdk;
  int last_jdk;
};

/// In the order of Gc.
constexpr GcRow kCollectors[] = {
    {"Serial", "-XX:+UseSerialGC", 8, 99},
    {"Parallel", "-XX:+UseParallelGC", 8, 99},
    {"G1", "-XX:+UseG1GC", 8, 99},
    {"Cms", "-XX:+UseConcMarkSweepGC", 8, 11},
    {"Zgc", "-XX:+UseZGC", 11, 21},
    {"GenerationalZgc", "-XX:+UseZGC", 21, 99},
    {"Shenandoah", "-XX:+UseShenandoahGC", 17, 99},
    {"GenerationalShenandoah", "-XX:+UseShenandoahGC", 25, 99},
    {"Epsilon", "-XX:+UseEpsilonGC", 11, 99},
    {"", nullptr, 8, 99},
};

const GcRow& RowOf(Gc gc) { return kCollectors[static_cast<int>(gc)]; }

std::string Environment(const char* name, const std::string& fallback = "") {
  const char* value = std::getenv(name);
  return value != nullptr ? value : fallback;
}

std::vector<fs::path> Candidates() {
  std::vector<fs::path> homes;
  const auto add_children = [&](const fs::path& folder) {
    std::error_code missing;
    const std::set<fs::path> children(fs::directory_iterator(folder, missing), {});
    homes.insert(homes.end(), children.begin(), children.end());
  };
  std::istringstream listed(Environment("JVM_EXPORTER_JDKS"));
  for (std::string home; std::getline(listed, home, ':');) homes.emplace_back(home);
  add_children(Environment("XDG_CACHE_HOME", Environment("HOME") + "/.cache") + "/jvm_exporter/jdks");
  homes.emplace_back(Environment("JAVA_HOME"));
  add_children("/usr/lib/jvm");
  return homes;
}

Jdk Identify(const fs::path& candidate) {
  if (candidate.empty() || !fs::exists(candidate / "bin/javac")) return {};
  const fs::path home = fs::canonical(candidate / "bin/javac").parent_path().parent_path();
  // Not every build has a release file, but each has a header with the class file version, which is the JDK's plus 44.
  const std::string header = ReadFile(home / "include/classfile_constants.h");
  const std::string key = "JVM_CLASSFILE_MAJOR_VERSION ";
  const std::size_t at = header.find(key);
  if (at == std::string::npos) return {};
  const bool openj9 = fs::exists(home / "lib/j9vm") || fs::exists(home / "jre/lib/amd64/j9vm");
  return {std::stoi(header.substr(at + key.size())) - 44, home, openj9};
}

std::vector<Jdk> FindJdks() {
  std::vector<Jdk> found;
  for (const fs::path& candidate : Candidates()) {
    const Jdk jdk = Identify(candidate);
    const auto same = [&](const Jdk& other) { return other.version == jdk.version && other.openj9 == jdk.openj9; };
    if (std::ranges::count(kJdkVersions, jdk.version) != 0 && std::ranges::none_of(found, same)) found.push_back(jdk);
  }
  std::ranges::sort(found, {}, [](const Jdk& jdk) { return std::pair(jdk.openj9, jdk.version); });
  return found;
}

}  // namespace

const std::vector<Jdk>& InstalledJdks() {
  static const std::vector<Jdk> jdks = FindJdks();
  return jdks;
}

std::vector<std::string> Runtime::Flags() const {
  if (gc == Gc::kDefault) return {};
  std::vector<std::string> flags = {"-XX:+UnlockExperimentalVMOptions", RowOf(gc).flag};
  if (gc == Gc::kGenerationalZgc && jdk.version == 21) flags.emplace_back("-XX:+ZGenerational");
  if (gc == Gc::kGenerationalShenandoah) flags.emplace_back("-XX:ShenandoahGCMode=generational");
  return flags;
}

std::string Runtime::Name() const {
  return (jdk.openj9 ? "OpenJ9Jdk" : "Jdk") + std::to_string(jdk.version) + RowOf(gc).name;
}

Runtime DefaultRuntime(Gc gc) {
  std::vector<Runtime> runtimes = Runtimes({gc}, {17});
  if (runtimes.empty()) runtimes = Runtimes({gc});
  if (runtimes.empty()) throw std::runtime_error("no installed JDK has this collector; run scripts/install-jdks");
  return runtimes.back();
}

std::vector<int> VersionsWith(Gc gc) {
  std::vector<int> versions(kJdkVersions.begin(), kJdkVersions.end());
  std::erase_if(versions, [&](int version) { return version < RowOf(gc).first_jdk || version > RowOf(gc).last_jdk; });
  return versions;
}

std::vector<Runtime> Runtimes(const std::vector<Gc>& collectors, const std::vector<int>& versions) {
  std::vector<Runtime> runtimes;
  for (const Jdk& jdk : InstalledJdks()) {
    if (jdk.openj9 || (!versions.empty() && std::ranges::count(versions, jdk.version) == 0)) continue;
    for (const Gc gc : collectors) {
      if (std::ranges::count(VersionsWith(gc), jdk.version) != 0) runtimes.push_back({jdk, gc});
    }
  }
  return runtimes;
}

std::vector<Runtime> CollectingRuntimes() {
  return Runtimes({Gc::kSerial, Gc::kParallel, Gc::kG1, Gc::kCms, Gc::kZgc, Gc::kGenerationalZgc, Gc::kShenandoah,
                   Gc::kGenerationalShenandoah});
}

}  // namespace jvm_exporter::test
