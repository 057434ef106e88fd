#include <gmock/gmock.h>

#include <filesystem>
#include <sstream>
#include <string>

#include "tests/support/jvm.h"
#include "tests/support/wait.h"

namespace jvm_exporter::test {
namespace {

namespace fs = std::filesystem;
using testing::HasSubstr;
using testing::Not;

/// Runs a shell script in a folder, and returns what it prints. Throws if it fails.
std::string Shell(const TempDir& folder, const std::string& script) {
  const Finished shell = RunCommand({"sh", "-ec", "cd \"$0\"\n" + script, folder.path(), BUILD_DIR, SOURCE_DIR});
  if (shell.status != 0) throw std::runtime_error(script + " failed: " + shell.out + shell.err);
  return shell.out;
}

/// Packs the artifacts of this build, as scripts/package does, and verifies the checksum.
void Pack(const TempDir& folder, const std::string& generator) {
  Shell(folder, "cpack --config \"$1/CPackConfig.cmake\" -B \"$PWD\" -G " + generator + " && sha256sum -c ./*.sha256");
}

void ExpectWorkingInstallation(const fs::path& prefix) {
  for (const std::string& option : {"-agentpath:" + (prefix / "lib/libjvm_exporter.so").string(),
                                    "-javaagent:" + (prefix / "lib/jvm_exporter.jar").string()}) {
    const ReservedPort port;
    Jvm jvm(DefaultRuntime(), {.agent = false, .environment = {"JAVA_TOOL_OPTIONS=" + option + "=" + port.address()}});
    WaitUntil("the heap's limit, from -Xmx256m", [&] {
      return Scrape(Get(port.number(), "/metrics").body).Sum("jvm_memory_max_bytes", {{"area", "heap"}}) == 256 * kMiB;
    });
    EXPECT_EQ(jvm.Exit(), 0);
  }
  EXPECT_THAT(RunCommand({prefix / "bin/jvm_exporter", "--version"}).out, testing::StartsWith("jvm_exporter "));

  for (const char* file : {"LICENSE", "docs/deploy.md", "rules/tomcat.yaml", "deploy/prometheus/alerts.yaml",
                           "dashboards/json/jvm.json", "dashboards/provisioning/dashboards/jvm_exporter.yaml"}) {
    EXPECT_EQ(ReadFile(prefix / "share/jvm_exporter" / file), ReadFile(fs::path(SOURCE_DIR) / file)) << file;
    EXPECT_TRUE(fs::exists(prefix / "share/jvm_exporter" / file)) << file;
  }
}

TEST(Package, TarballServesAJvmFromOutsideTheCheckout) {
  const TempDir folder;
  Pack(folder, "TGZ");
  Shell(folder, "mkdir unpacked && tar -xzf ./*.tar.gz -C unpacked --strip-components=1");
  ExpectWorkingInstallation(folder / "unpacked");
  EXPECT_THAT(Shell(folder, "readelf -d unpacked/lib/*.so unpacked/bin/*"), Not(HasSubstr("PATH)")));
}

TEST(Package, DebServesAJvmAndEnablesNothing) {
  if (RunCommand({"sh", "-c", "command -v dpkg-deb"}).status != 0) GTEST_SKIP() << "there is no dpkg-deb";
  const TempDir folder;
  Pack(folder, "DEB");
  Shell(folder, "dpkg-deb --raw-extract ./*.deb root");
  ExpectWorkingInstallation(folder / "root/usr");

  const std::string glibc =
      Shell(folder, R"(objdump -T root/usr/lib/*.so root/usr/bin/* | grep -oP 'GLIBC_\K[0-9.]+' | sort -V | tail -1)");
  EXPECT_EQ(Shell(folder, "dpkg-deb --field ./*.deb Depends"),
            "libc6 (>= " + glibc.substr(0, glibc.find('\n')) + ")\n");
  EXPECT_THAT(ReadFile(folder / "root/usr/lib/systemd/system/jvm_exporter.service"),
              HasSubstr("ExecStart=/usr/bin/jvm_exporter host"));
  EXPECT_EQ(Shell(folder, "find root -name '*.wants' -o ! -perm -o=r"), "");
  EXPECT_THAT(ReadFile(folder / "root/DEBIAN/postinst"), Not(testing::ContainsRegex("systemctl (enable|start)")));
}

TEST(Slow, ABuildOfAGitUrlServesAJvmOnceItsSourceHasGone) {
  const TempDir folder;
  Process build(
      {"sh", "-ec",
       R"sh(cd "$0"; git clone -q "file://$1" source; cmake -S source -B built; cmake --build built -j "$(nproc)"
                    cmake --install built --prefix "$PWD/prefix"; rm -rf source built)sh",
       folder.path(), SOURCE_DIR});
  WaitUntil("the build", [&] { return !build.Running(); }, std::chrono::hours(1));
  ASSERT_EQ(build.Wait(), 0) << build.Stderr();
  ExpectWorkingInstallation(folder / "prefix");
}

TEST(Package, InstallsALicenceForEveryLibraryThatWasFetched) {
  const TempDir folder;
  Shell(folder, "cmake --install \"$1\" --prefix \"$PWD\"");
  const fs::path licenses = folder / "share/jvm_exporter/licenses";

  // FetchContent's own record, however a library came to be declared.
  std::istringstream names(
      Shell(folder, R"(grep -oP '^FETCHCONTENT_SOURCE_DIR_\K[^:]+' "$1/CMakeCache.txt" | tr A-Z a-z)"));
  for (std::string name; names >> name;) {
    EXPECT_THAT(ReadFile(licenses / "README.md"), HasSubstr("| " + name + " |"));
    EXPECT_NO_THROW(Shell(folder, "grep -rqi copyright share/jvm_exporter/licenses/" + name));
  }
  EXPECT_EQ(Shell(folder, "ls bin lib"), "bin:\njvm_exporter\n\nlib:\njvm_exporter.jar\nlibjvm_exporter.so\n");
}

TEST(Package, ScriptRefusesAnUnknownTargetBeforeItBuilds) {
  const Finished script = RunCommand({SOURCE_DIR "/scripts/package", "sparc"});
  EXPECT_EQ(script.status, 2);
  EXPECT_THAT(script.err, HasSubstr("Unknown target 'sparc'"));
}

}  // namespace
}  // namespace jvm_exporter::test
