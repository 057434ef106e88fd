// JAVA_TOOL_OPTIONS also loads the agent into the JVMs that write class data archives.

#include <gmock/gmock.h>

#include <filesystem>

#include "tests/support/jvm.h"

namespace jvm_exporter::test {
namespace {

void ExpectToWrite(const Runtime& runtime, const std::string& archive, const Strings& arguments) {
  const ReservedPort port;
  Strings command = {runtime.jdk.Tool("java"), "-XX:ErrorFile=" + archive + ".crash"};
  command.insert(command.end(), arguments.begin(), arguments.end());
  const Finished run = RunCommand(command, "", {"JAVA_TOOL_OPTIONS=-agentpath:" + AgentPath() + "=" + port.address()});
  EXPECT_EQ(run.status, 0) << run.out << run.err;
  EXPECT_THAT(run.err, testing::Not(testing::HasSubstr("jvm_exporter: ")));
  EXPECT_TRUE(std::filesystem::exists(archive));
}

// Later JDKs refuse any native agent, before they load it.
using StaticArchive = testing::TestWithParam<Runtime>;
INSTANTIATE_ON(StaticArchive, Runtimes({Gc::kDefault}, {8, 11}));

TEST_P(StaticArchive, IsWrittenAsWithoutTheAgent) {
  const TempDir dir;
  ExpectToWrite(GetParam(), dir / "a.jsa",
                {"-XX:+UnlockDiagnosticVMOptions", "-XX:SharedArchiveFile=" + (dir / "a.jsa"), "-Xshare:dump"});
}

using AotCache = testing::TestWithParam<Runtime>;
INSTANTIATE_ON(AotCache, Runtimes({Gc::kDefault}, {25}));

TEST_P(AotCache, IsWrittenAsWithoutTheAgent) {
  const TempDir dir;
  ExpectToWrite(GetParam(), dir / "a.aot", {"-XX:AOTCacheOutput=" + (dir / "a.aot"), "-cp", WorkloadJar(), "Workload"});
}

}  // namespace
}  // namespace jvm_exporter::test
