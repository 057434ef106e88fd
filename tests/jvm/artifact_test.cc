#include <gmock/gmock.h>

#include "tests/support/jvm.h"

namespace jvm_exporter::test {
namespace {

TEST(AgentFile, ExportsOnlyItsEntryPoints) {
  EXPECT_EQ(RunCommand({"nm", "--dynamic", "--defined-only", "--just-symbols", AgentPath()}).out,
            "Agent_OnAttach\nAgent_OnLoad\nJNI_OnLoad\nJvmExporterStart\n");
}

TEST(AgentFile, HasNothingDestroyedAtExit) {
  const std::string imports = RunCommand({"nm", "--dynamic", "--undefined-only", AgentPath()}).out;
  EXPECT_THAT(imports, testing::AllOf(testing::HasSubstr(" malloc"), testing::Not(testing::HasSubstr("__cxa_atexit"))));
}

TEST(AgentFile, NeedsOnlyTheCLibrary) {
  const Finished needed = RunCommand({"sh", "-c", "objdump -p \"$0\" | awk '/NEEDED/ {print $2}'", AgentPath()});
  EXPECT_THAT(needed.out, testing::MatchesRegex("((libc|libm|libdl|libpthread)\\.so\\.[0-9]\n)+"));
}

}  // namespace
}  // namespace jvm_exporter::test
