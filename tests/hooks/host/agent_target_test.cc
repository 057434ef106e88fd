#include "hooks/host/agent_target.h"

#include <gmock/gmock.h>

#include "exporter/format/targets_json.h"
#include "tests/support/temp_dir.h"

namespace jvm_exporter::test {
namespace {

namespace fs = std::filesystem;

/// What /targets has for an agent that says it is bound to `host`, for an asker that calls this machine "node".
std::string Listed(const std::string& host, bool in_a_container, bool asker_is_local = false) {
  const TempDir procfs;
  procfs.Write("7/maps", "7f00-7f01 ---p 00000000 00:01 5 /memfd:jvm_exporter 1 https " + host + " 9404 (deleted)\n");
  procfs.Write("7/net/fib_trie",
               "Main:\n  |-- 127.0.0.1\n     /32 host LOCAL\n  |-- 172.17.0.0\n     /16 link UNICAST\n  |-- "
               "172.17.0.2\n     /32 host LOCAL\n");
  procfs.Write(
      "7/net/if_inet6",
      "fd000000000000000000000000000002 02 40 00 80 eth0\nfe800000000000000000000000000002 02 40 20 80 eth0\n");
  fs::create_directory(procfs / "7/ns");
  fs::create_symlink(in_a_container ? "net:[1]" : fs::read_symlink("/proc/self/ns/net"), procfs / "7/ns/net");
  const std::optional<AgentTarget> agent = FindAgentIn({.process = {procfs.path(), 7}, .user = "me", .app = "a\"b"});
  const std::string json = TargetsJson({agent ? &*agent : nullptr, agent ? 1U : 0U}, "node", asker_is_local);
  if (json == "[]\n") return "";
  EXPECT_THAT(json, testing::HasSubstr(R"("__scheme__":"https","app":"a\"b","pid":"7")"));
  const std::size_t start = json.find("[\"") + 2;
  return json.substr(start, json.find('"', start) - start);
}

TEST(AgentTarget, HasAnAddressAtWhichTheAskerReachesThatJvmAndNoOther) {
  EXPECT_EQ(Listed("0.0.0.0", false), "node:9404");
  EXPECT_EQ(Listed("0.0.0.0", true), "172.17.0.2:9404");
  EXPECT_EQ(Listed("fd00::2", true), "[fd00::2]:9404");
  EXPECT_EQ(Listed("127.0.0.1", false, true), "127.0.0.1:9404");
  EXPECT_EQ(Listed("127.0.0.1", false), "");
  EXPECT_EQ(Listed("127.0.0.1", true, true), "");
  for (const char* elsewhere : {"192.0.2.1", "172.17.0.0", "fe80::2", "127.bad.cafe", "example.test"})
    EXPECT_EQ(Listed(elsewhere, false, true), "") << elsewhere;
}

}  // namespace
}  // namespace jvm_exporter::test
