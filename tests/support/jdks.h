#pragma once

#include <gtest/gtest.h>

#include <array>
#include <cstdint>
#include <filesystem>
#include <ostream>
#include <string>
#include <vector>

namespace jvm_exporter::test {

inline constexpr std::array kJdkVersions = {8, 11, 17, 21, 25};

struct Jdk {
  int version = 0;
  std::filesystem::path home;
  bool openj9 = false;

  /// The path of java, jcmd, jstat and the like.
  [[nodiscard]] std::string Tool(const std::string& name) const { return home / "bin" / name; }
};

/// One HotSpot JDK for each of kJdkVersions that is found, then any OpenJ9 JDK. It looks in the folders of
/// $JVM_EXPORTER_JDKS (separated by colons), where scripts/install-jdks puts them, at $JAVA_HOME and in /usr/lib/jvm.
const std::vector<Jdk>& InstalledJdks();

enum class Gc : std::uint8_t {
  kSerial,
  kParallel,
  kG1,
  kCms,
  kZgc,
  kGenerationalZgc,
  kShenandoah,
  kGenerationalShenandoah,
  kEpsilon,
  /// No flag: the JVM chooses, or the test's own flags do.
  kDefault,
};

/// A JDK with one of its collectors: the parameter of a test.
struct Runtime {
  Jdk jdk;
  Gc gc = Gc::kG1;

  [[nodiscard]] std::vector<std::string> Flags() const;
  /// As in "Jdk17G1".
  [[nodiscard]] std::string Name() const;
};

inline void PrintTo(const Runtime& runtime, std::ostream* out) { *out << runtime.Name(); }
inline std::string RuntimeName(const testing::TestParamInfo<Runtime>& info) { return info.param.Name(); }

/// JDK 17, or else the newest.
Runtime DefaultRuntime(Gc gc = Gc::kG1);

/// Each installed HotSpot JDK of `versions` (all, if empty) with each of `collectors` that it has.
std::vector<Runtime> Runtimes(const std::vector<Gc>& collectors, const std::vector<int>& versions = {});

/// Those of kJdkVersions that have the collector, whether or not they are installed.
std::vector<int> VersionsWith(Gc gc);

/// Every JDK with every collector but Epsilon.
std::vector<Runtime> CollectingRuntimes();

}  // namespace jvm_exporter::test

/// Runs a TestWithParam<Runtime> on each of a list of runtimes, which is empty if their JDKs are not installed.
#define INSTANTIATE_ON(suite, runtimes)                 \
  GTEST_ALLOW_UNINSTANTIATED_PARAMETERIZED_TEST(suite); \
  INSTANTIATE_TEST_SUITE_P(On, suite, testing::ValuesIn(runtimes), ::jvm_exporter::test::RuntimeName)
