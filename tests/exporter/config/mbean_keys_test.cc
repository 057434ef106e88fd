#include <gmock/gmock.h>

#include "tests/support/configs.h"
#include "tests/support/temp_dir.h"

namespace jvm_exporter::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;

std::string ErrorOf(const std::string& text) try {
  ParseConfig(text);
  return "";
} catch (const ConfigError& error) {
  return error.what();
}

TEST(PeersKeys, SwitchMBeansOnAndNoOthersDo) {
  for (const char* text :
       {"rules: []", "ssl: false", "startDelaySeconds: 0", "httpServer: {}", "whitelistObjectNames: []"}) {
    EXPECT_TRUE(ParseConfig(text).mbeans.enabled) << text;
  }
  const Schema schema(AllSources());
  for (const char* text : {"", "---\n# none\n", "{}"}) {
    EXPECT_FALSE(schema.Parse(text, "a.yaml").mbeans.enabled) << text;
    EXPECT_TRUE(schema.Parse(text, "a.yaml", true).mbeans.enabled) << text;
  }
  EXPECT_FALSE(schema.Parse("legacy_names: true", "a.yaml", true).mbeans.enabled);
}

TEST(PeersKeys, ArePrintedAsTheyParse) {
  for (const char* file : {"tests/workloads/kafka-like.yaml", "rules/tomcat.yaml", "rules/zookeeper.yaml",
                           "rules/activemq.yaml", "rules/kafka.yaml"}) {
    const Config config = ParseConfig(ReadFile(std::string(SOURCE_DIR "/") + file));
    EXPECT_THAT(config.warnings, IsEmpty()) << file;
    EXPECT_GT(config.mbeans.rules.size(), 3) << file;
    EXPECT_TRUE(ParseConfig(Schema(AllSources()).Text(config)) == config) << file;
  }
}

TEST(PeersKeys, ThatDoNothingGetAWarning) {
  const std::pair<const char*, const char*> cases[] = {
      {"attrNameSnakeCase: true\nrules: []", "a.yaml:1: attrNameSnakeCase: warning: unknown key"},
      {"rules: [{pattern: a, name: a, user: $1}]", "rules[0].user: warning: unknown key"},
      {"rules: [{pattern: a, name: a, name: b}]", "rules[0].name: warning: this key is already on line 1"},
      {"rules: [{pattern: a, name: $1}]", "rules[0]: warning: it can give no sample, since the pattern has no group 1"},
      {"password: hunter2", "password: warning: this is for a remote JVM"}};
  for (const auto& [text, warning] : cases) EXPECT_THAT(ParseConfig(text).warnings, ElementsAre(HasSubstr(warning)));
  EXPECT_EQ(ParseConfig("rules: [{pattern: a, name: a, name: b}]").mbeans.rules.at(0).name, "b");
  EXPECT_THAT(ParseConfig("username:\npassword:\nssl: false\njmxUrl: ''").warnings, IsEmpty());
}

TEST(PeersKeys, AreRefusedWhereIgnoringThemWouldMislead) {
  const std::pair<const char*, const char*> cases[] = {
      {"rules: []\nauthentication: {}", "a.yaml:2: authentication: unknown key"},
      {"rules: []\nhtpServer: {x: [{password: a}]}", "htpServer: unknown key"},
      {"rules: []\nbasic_auth_user: a", "did you mean 'basic_auth_users'"},
      {"httpServer: {authentcation: {}}", "httpServer.authentcation: unknown key"},
      {"rules:\n- pattern: a\n  httpServer: {ssl: {}}", "rules[0].httpServer: unknown key"},
      {"hostPort: db:1", "an agent reads its own JVM"},
      {"rules:\n- name: a\n  pattern: 'a\\X'", "a.yaml:3: rules[0].pattern: the pattern has"},
      {"rules: [{name: a}]", "needs a pattern"},
      {"rules: [{pattern: a, help: b}]", "needs a name"},
      {"rules: [{valueFactor: half}]", "'half' is no number"},
      {"includeObjectNames: [kafka.*]", "includeObjectNames[0]: this is no ObjectName"},
      {"excludeObjectNameAttributes: {kafka: [a]}", "this is no ObjectName"}};
  for (const auto& [text, error] : cases) EXPECT_THAT(ErrorOf(text), HasSubstr(error));
}

}  // namespace
}  // namespace jvm_exporter::test
