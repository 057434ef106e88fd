#include <gmock/gmock.h>

#include "exporter/config/agent_argument.h"

namespace jvm_exporter {
namespace {

TEST(JarArgument, MeansWhatItMeansToJmxExporter) {
  const std::pair<const char*, AgentArgument> cases[] = {
      {"9404:a.yml", {ListenAddress{"", 9404}, "a.yml"}},
      {"09404:a.yml", {ListenAddress{"", 9404}, "a.yml"}},
      {"0.0.0.0:9404:a.yml", {ListenAddress{"", 9404}, "a.yml"}},
      {"0:9404:a.yml", {ListenAddress{"", 9404}, "a.yml"}},
      {"0:a.yml", {ListenAddress{"", 0}, "a.yml"}},
      {"my_host-1.example:1:/etc/a:b.yml", {ListenAddress{"my_host-1.example", 1}, "/etc/a:b.yml"}},
      {"[::]:9404:a.yml", {ListenAddress{"::", 9404}, "a.yml"}},
      {"[fe80::1%eth0]:9404:a.yml", {ListenAddress{"fe80::1%eth0", 9404}, "a.yml"}},
      {"[127.0.0.1]:9404:a.yml", {ListenAddress{"127.0.0.1", 9404}, "a.yml"}},
      {"/etc/a.yml", {.file = "/etc/a.yml"}},
      {"9404", {ListenAddress{"", 9404}}},
      {"", {}}};
  for (auto [text, argument] : cases) {
    argument.through_jar = true;
    EXPECT_EQ(ParseJarArgument(text), argument) << text;
  }
}

}  // namespace
}  // namespace jvm_exporter
