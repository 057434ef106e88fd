// Variables, labels, ranges of ports and pushing.

#include <gmock/gmock.h>

#include "exporter/config/agent_argument.h"
#include "tests/support/configs.h"

namespace jvm_exporter::test {
namespace {

using testing::HasSubstr;
using testing::Not;

class FleetKeys : public testing::Test {
 protected:
  FleetKeys() {
    setenv("ODD", "a: \"b\", ${ODD}", 1);
    setenv("EMPTY", "", 1);
    setenv("TOKEN", "hunter2", 1);
    setenv("BROKEN", "hunter2\r\nX: y", 1);
    setenv("LATIN", "\xe9", 1);
    unsetenv("UNSET");
  }
};

TEST_F(FleetKeys, ExpandVariablesOnceAndOnlyInValuesThatTakeThem) {
  const Config config = ParseConfig(R"(
listen: "${UNSET:-127.0.0.1}:${EMPTY:-9404}-9420"
state_dir: /var/${TOKEN}
labels: {a: "<${ODD}>", b: "$${ODD} $5", c: "${EMPTY}", d: 010}
rules: [{pattern: '(?<TOKEN>.*)', name: "${TOKEN}"}])");
  EXPECT_EQ(config.web.listen, (ListenAddress{"127.0.0.1", 9404, 9420}));
  EXPECT_EQ(config.state_dir, "/var/hunter2");
  EXPECT_EQ(config.web.labels,
            (std::map<std::string, std::string>{{"a", "<a: \"b\", ${ODD}>"}, {"b", "${ODD} $5"}, {"d", "010"}}));
  EXPECT_THAT(Schema(AllSources()).Text(config), HasSubstr("${TOKEN}"));
  EXPECT_EQ(ParseConfig(Schema(AllSources()).Text(config)), config);
}

TEST_F(FleetKeys, NameTheCauseOfEachMistakeAndNoSecret) {
  const std::map<std::string, std::string> mistakes = {
      {"labels: {a: '${UNSET}'}", "labels.a: the environment variable 'UNSET' is not set"},
      {"labels: {a: '${LATIN}'}", "not UTF-8"},
      {"labels: {a: '${UNSET'}", "write ${NAME}"},
      {"labels: {a: '${UNSET:-${ODD}}'}", "write ${NAME}"},
      {"labels: {pool: a}", "clashes with a label of jvm_memory_pool"},
      {"labels: {le: a}", "clashes"},
      {"labels: {app: a}", "clashes"},
      {"labels: {pid: a}", "clashes"},
      {"labels: {a-b: a}", "no label's name"},
      {"labels: {__name__: a}", "no label's name"},
      {"labels: {a: }", "missing"},
      {"labels: {a: [b]}", "one value"},
      {"labels: {a: " + std::string(1025, 'x') + "}", "1024"},
      {"listen: 9420-9404", "from 9420"},
      {"listen: 1-2000", "to 1024"},
      {"listen: 0-5", "from 1"},
      {"metrics_path: /events", "other routes"},
      {"push: {job: a}", "'url' is missing"},
      {"push: {url: 'me:hunter2@host'}", "http://"},
      {"push: {url: 'http://me:hunter2/x@host'}", "percent-encode"},
      {"push: {url: 'http://me:hunter2'}", "host or port"},
      {"push: {url: 'http://host?key=hunter2'}", "no query"},
      {"push: {url: 'http://host/metrics/job/a'}", "set job and instance"},
      {"push: {url: 'http://host', protocol: grpc}", "'protocol: otlp'"},
      {"push: {url: 'http://host', headers: {A: '${BROKEN}'}}", "line break"},
      {"push: {url: 'http://host', headers: {A: Bearer, hunter2}}", "has no header"},
      {"push: {url: 'http://host', headers: {Content-Length: 1}}", "sets this header"},
      {"push: {url: 'http://host', tls_config: {ca_file: a}}", "https://"},
      {"push: {url: 'https://host', tls_config: {key_file: a}}", "both"},
      {"openTelemetry: {endpoint: 'http://host:4317', protocol: grpc}", "'protocol: http/protobuf'"},
      {"openTelemetry: {endpoint: 'http://host:4317'}", "'protocol: http/protobuf'"},
      {"openTelemetry: {endpoint: 'http://host:4318', hunter2}", "a key with no value"},
      {"openTelemetry: {endpoint: 'http://host:4318', serviceName: '${UNSET}'}", "is not set"},
      {"openTelemetry:", "'protocol: http/protobuf'"},
      {"openTelemetry: {protocol: http/protobuf}\npush: {url: 'http://host'}", "keep one"},
  };
  for (const auto& [text, cause] : mistakes) {
    EXPECT_THAT([&file = text] { ParseConfig(file); },
                testing::ThrowsMessage<ConfigError>(testing::AllOf(HasSubstr(cause), Not(HasSubstr("hunter2")))))
        << text;
  }
}

TEST_F(FleetKeys, WriteBackPushingWithoutItsSecrets) {
  for (const char* text : {"push: {url: 'HTTPS://me:${TOKEN}@[::1]/a/', headers: {Key: '${TOKEN}'}}",
                           "openTelemetry: {endpoint: 'https://me:hunter2@[::1]:443/a', protocol: http/protobuf, "
                           "headers: {Key: hunter2}}"}) {
    const Config config = ParseConfig(text);
    EXPECT_EQ(config.push->url, (Url{true, "me:hunter2", "::1", 443, "/a"}));
    EXPECT_EQ(config.push->headers.at("Key"), "hunter2");
    EXPECT_THAT(Schema(AllSources()).Text(config),
                testing::AllOf(HasSubstr("https://<secret>@[::1]/a"), Not(HasSubstr("hunter2"))));
  }
}

TEST_F(FleetKeys, HaveARangeInTheAgentsArgumentToo) {
  const std::map<std::string, AgentArgument> arguments = {
      {"9404-9420", {ListenAddress{"", 9404, 9420}}},
      {"9404-9420:a.yaml", {ListenAddress{"", 9404, 9420}, "a.yaml"}},
      {"[::1]:9404-9420:a-b.yaml", {ListenAddress{"::1", 9404, 9420}, "a-b.yaml"}},
      {"10-20:9404", {ListenAddress{"10-20", 9404}}},
      {"2024-01.yaml", {std::nullopt, "2024-01.yaml"}},
  };
  for (const auto& [text, expected] : arguments) EXPECT_EQ(ParseAgentArgument(text), expected) << text;
}

}  // namespace
}  // namespace jvm_exporter::test
