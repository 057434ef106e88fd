#include <gmock/gmock.h>
#include <sys/stat.h>

#include "exporter/config/agent_argument.h"
#include "exporter/config/config_file.h"
#include "exporter/config/config_warnings.h"
#include "tests/support/configs.h"
#include "tests/support/temp_dir.h"

namespace jvm_exporter {
namespace {

using namespace std::chrono_literals;
using testing::AllOf;
using testing::HasSubstr;
using testing::Not;
using testing::StartsWith;
using Limit = std::variant<Percent, Bytes>;
using Words = std::vector<std::string>;

constexpr char kHash[] = "$2y$10$Zx1mQ9sKfTn3VbLr7uWc0eHd5aPo8iYg2jNk4lMq6tRv.SECRETab";

Config Parse(const std::string& text) { return test::ParseConfig(text); }
Config Defaults() { return Schema::Defaults(AllSources()); }
std::string ConfigText(const Config& config) { return Schema(AllSources()).Text(config); }

template <typename Action>
std::string ErrorOf(Action action) {
  try {
    action();
  } catch (const ConfigError& error) {
    EXPECT_THAT(error.what(), Not(HasSubstr("\n")));
    return error.what();
  }
  return "no error";
}

std::string Error(const std::string& text) {
  return ErrorOf([&] { Parse(text); });
}

std::string Above(const std::string& limit) { return "thresholds:\n- name: a\n  pool: old\n  above: " + limit + "\n"; }

std::string Repeated(const std::string& text, int times) {
  std::string all;
  while (times-- > 0) all += text;
  return all;
}

const char* const kEveryKey = R"(listen: '[::1]:9500'
legacy_names: true
ready_stall_limit: 1m30s
tls_server_config:
  cert_file: tls/a.crt
  key_file: /keys/a.key
  client_ca_file: ca.crt
  client_auth_type: RequireAndVerifyClientCert
  min_version: TLS13
thresholds:
  - name: 'spike, "old": é'
    pool: G1 Old Gen
    above: 92.5%
  - {name: 'null', pool: HEAP, kind: Collection_Usage, above: 1.5G}
extra_thresholds: [{name: more, pool: direct, above: 1m}]
host:
  include_apps: ['*.jar', Main]
  exclude_users: root
  verbose_gc_logs: [logs/gc*.xml]
  poll_interval: 100ms
)";

TEST(Config, ReadsEveryKey) {
  Config expected = Defaults();
  expected.web = {{"::1", 9500},
                  90s,
                  true,
                  "",
                  TlsConfig{"/etc/jvm/tls/a.crt", "/keys/a.key", "/etc/jvm/ca.crt",
                            ClientAuth::kRequireAndVerifyClientCert, TlsVersion::kTls13},
                  {{"prom", {kHash}}}};
  expected.thresholds = {{"spike, \"old\": é", "G1 Old Gen", ThresholdKind::kUsage, Percent{92.5}},
                         {"null", "heap", ThresholdKind::kCollectionUsage, Bytes{1536} << 20}};
  expected.extra_thresholds = {{"more", "direct", ThresholdKind::kUsage, Bytes{1} << 20}};
  expected.host = {.include_apps = {"*.jar", "Main"},
                   .exclude_users = {"root"},
                   .verbose_gc_logs = {"/etc/jvm/logs/gc*.xml"},
                   .poll_interval = 100ms};
  EXPECT_EQ(Parse(kEveryKey + std::string("basic_auth_users: {prom: '") + kHash + "'}"), expected);
}

TEST(Config, AFileThatSaysNothingGivesTheDefaults) {
  for (const char* text : {"", "\n\n", "# nothing\n", "---\n", "{}", "\xef\xbb\xbf", "collectors:\nhost:\n"}) {
    EXPECT_EQ(Parse(text), Defaults()) << text;
  }
  EXPECT_THAT(Parse("thresholds: []").thresholds, testing::IsEmpty());
}

TEST(Config, IsTheSameHoweverItWasSaved) {
  const std::string plain = "listen: 9500\n" + Above("\"90%\"");
  std::string crlf = "\xef\xbb\xbf";
  for (const char c : plain) crlf += c == '\n' ? "  \r\n" : std::string(1, c);
  std::string cr = "# A comment\r";
  for (const char c : plain) cr += c == '\n' ? '\r' : c;
  std::string utf16 = "\xff\xfe";
  for (const char c : plain) utf16 += {c, '\0'};
  for (const std::string& text : {crlf, cr, utf16, "---\n" + plain + "...\n", plain + "---\n"}) {
    EXPECT_EQ(Parse(text), Parse(plain)) << text;
  }
}

TEST(Config, ReadsLimitsAsPeopleTypeThem) {
  constexpr Bytes kMiB = 1 << 20;
  const std::pair<const char*, Limit> cases[] = {
      {"90%", Percent{90}},    {"90 %", Percent{90}},  {"0.9%", Percent{0.9}}, {"512m", 512 * kMiB},
      {"512MiB", 512 * kMiB},  {"512 mb", 512 * kMiB}, {"512Mi", 512 * kMiB},  {"1.5G", 1536 * kMiB},
      {"1048576", kMiB},       {"010k", Bytes{10240}}, {"90B", Bytes{90}},     {"2T", kMiB * kMiB * 2},
      {"' 90% '", Percent{90}}};
  for (const auto& [text, limit] : cases) {
    EXPECT_EQ(Parse(Above(text) + "  kind: usage").thresholds.at(0).above, limit) << text;
  }
}

TEST(Config, RefusesLimitsThatCouldMeanTwoThingsOrNone) {
  for (const std::string text : {"90", "0.9", "512", "0", "2048.5"}) {
    EXPECT_THAT(Error(Above(text)), StartsWith("/etc/jvm/a.yaml:4: thresholds[0].above: '" + text + "' is ambiguous"));
  }
  for (const std::string text : {"101%", "-1m", "1,5G", "1e9", "0x400000", "1.2.3m", "nan", "5 pb", "99999999999T"}) {
    EXPECT_THAT(Error(Above(text)), StartsWith("/etc/jvm/a.yaml:4: thresholds[0].above: '" + text + "' is "));
  }
}

TEST(Config, AnErrorNamesTheLineTheKeyAndTheRemedy) {
  const std::string tls = "tls_server_config:\n  cert_file: a\n  key_file: b\n";
  const std::pair<std::string, const char*> cases[] = {
      {"\ntreshold: []", "2: treshold: unknown key: did you mean 'thresholds'?"},
      {"Basic-Auth-Users: {}", "1: Basic-Auth-Users: unknown key: did you mean 'basic_auth_users'?"},
      {"xyzzy: []", "1: xyzzy: unknown key: remove it, or see 'Every key' in configuration.md"},
      {"listen: 1\n\nlisten: 2", "3: listen: this key is already on line 1"},
      {"listen:\n", "1: listen: the value is missing"},
      {"listen: [1]", "1: listen: write one value here"},
      {"listen: localhost", "1: listen: 'localhost' is not an address"},
      {"listen: 70000", "1: listen: the port '70000' cannot be used"},
      {"listen:9404", "1: write 'key: value' here, with a space after the colon"},
      {"listen: {{ port }}", "1: listen: write one value here"},
      {"legacy_names: maybe", "1: legacy_names: 'maybe' is not a switch: write true or false"},
      {"ready_stall_limit: 5", "1: ready_stall_limit: '5' is not a duration"},
      {"ready_stall_limit: 0s", "1: ready_stall_limit: '0s' is out of range: write from 100ms to 1d"},
      {"thresholds:\n", "1: thresholds: the list is missing: write []"},
      {"thresholds:\n  name: a", "1: thresholds: write a list here"},
      {"thresholds:\n- {name: a, pool: old}", "2: thresholds[0]: the key 'above' is missing"},
      {Above("1m") + "  kind: usag", "5: thresholds[0].kind: 'usag' is not known: did you mean 'usage'?"},
      {Above("1m") + "- {name: a, pool: heap, above: 1m}", "5: thresholds[1].name: 'a' is already used on line 2"},
      {"extra_thresholds:\n- {name: metaspace, pool: old, above: 1m}",
       "2: extra_thresholds[0]: 'metaspace' is a default's name"},
      {"extra_thresholds: [{name: a, pool: old, above: 1m}]\n" + Above("1m"),
       "1: extra_thresholds[0]: 'a' is already used in 'thresholds'"},
      {"host: {poll_interval:1s}", "1: host.poll_interval: write a space after the colon"},
      {"thresholds:\n- name: caf\xe9", "2: thresholds[0].name: the value is not UTF-8"},
      {"tls_server_config:\n", "1: tls_server_config: the key 'cert_file' is missing"},
      {tls + "  min_version: TLS10", "4: tls_server_config.min_version: 'TLS10' is not known"},
      {tls + "  client_ca_file: c", "1: tls_server_config: client_ca_file would check no client"},
      {tls + "  client_auth_type: VerifyClientCertIfGiven", "1: tls_server_config: there is nothing to verify"},
      {"basic_auth_users:\n", "1: basic_auth_users: there is no user"},
      {"host:\n\tpoll_interval: 1s\n", "2: a tab indents this line"},
      {"listen:\xc2\xa0:1\nhost: {}", "1: this has a no-break space"},
      {"host:\n\xc2\xa0 poll_interval: 1s", "2: <no-break space> poll_interval: unknown key"},
      {"```yaml\nlisten: 1\n```", "1: this is a Markdown fence"},
      {"host: {poll_interval: 1s\nlisten: 1\n", "2: this is not valid YAML"},
  };
  for (const auto& [text, error] : cases) EXPECT_THAT(Error(text), StartsWith(std::string("/etc/jvm/a.yaml:") + error));
}

TEST(Config, NeverLosesKeysInSilence) {
  const std::string users = std::string("basic_auth_users:\n  prom: ") + kHash + "\n";
  const std::string open_quote = "thresholds:\n- pool: old\n  above: 1m\n  name: \"a\n" + users;
  EXPECT_THAT(Error(open_quote), HasSubstr(":4: this value runs on to the end of the file"));
  EXPECT_THAT(Error(open_quote + "\n\n"), HasSubstr(":4: this value runs on to the end of the file"));
  std::string utf16 = "\xff\xfe";
  for (const char c : open_quote) utf16 += {c, '\0'};
  for (const std::string& text : {utf16, open_quote + "  \r\n", "thresholds:\n- name: 'a\n" + users + "# end\n"}) {
    EXPECT_THAT(Error(text), HasSubstr("this value runs on to the end of the file")) << text;
  }
  EXPECT_THAT(Error("listen: 1\n---\n" + users), HasSubstr(":3: a second YAML document"));
  EXPECT_THAT(Error(" listen: 1\n" + users), HasSubstr(":2: a second YAML document"));
}

TEST(Config, TakesValidYamlAsYamlMeansIt) {
  const std::pair<const char*, const char*> names[] = {
      {"|\n    a b\n", "a b"},         {"|+\n    a\n\n\n", "a"}, {">\n    a\n    b\n", "a b"},
      {"|-\n    a \n", "a "},          {"\"a \"\n", "a "},       {"' a '", " a "},
      {"\"a \"  # b\n\n", "a "},       {"a  \n", "a"},           {"'a: b'\n", "a: b"},
      {"|\n    say \"a\n", "say \"a"}, {"it's\n", "it's"}};
  for (const auto& [written, meant] : names) {
    const Config config = Parse(std::string("thresholds:\n- pool: old\n  above: 1m\n  name: ") + written);
    EXPECT_EQ(config.thresholds.at(0).name, meant) << written;
    EXPECT_EQ(Parse(ConfigText(config)), config) << written;
  }
  for (const std::string key : {"team:a", "'team:a'"}) {
    EXPECT_EQ(Parse("basic_auth_users:\n  " + key + ": " + kHash).web.basic_auth_users, (Users{{"team:a", {kHash}}}));
  }
  EXPECT_EQ(Parse(Repeated("# [a]{2}\n", 20'000)), Defaults());
  EXPECT_EQ(Parse("listen: ' 1 '\ncollectors: {environment: {names: ['PATH ']}}"),
            Parse("listen: 1\ncollectors: {environment: {names: [PATH]}}"));
}

TEST(Config, PutsExtraThresholdsBesideTheOthers) {
  const std::string extra = "extra_thresholds: [{name: b, pool: old, above: 1m}]\n";
  const auto names = [](const std::string& text) {
    Words all;
    for (const ThresholdSpec& spec : Parse(text).AllThresholds()) all.push_back(spec.name);
    return all;
  };
  EXPECT_EQ(names(extra),
            (Words{"old_after_gc", "metaspace", "code_cache", "uncollected_heap", "direct_after_gc", "b"}));
  EXPECT_EQ(names(extra + Above("1m")), (Words{"a", "b"}));
}

TEST(Config, WarnsOfEachThresholdThatCanNeverBeTested) {
  const auto warnings = [](const std::string& keys, const std::string& more = "") {
    return UntestableThresholds(Parse("extra_thresholds: [{name: t, " + keys + "}]\n" + more));
  };
  const std::array<std::string, 3> hopeless[] = {
      {"pool: metaspace, kind: collection_usage, above: 1m", "", "no garbage collector manages 'metaspace'"},
      {"pool: Code Cache, kind: collection_usage, above: 1m", "", "use kind: usage"},
      {"pool: Epsilon Heap, kind: collection_usage, above: 1m", "", "use kind: usage"},
      {"pool: G1 Eden Space, above: 50%", "", "give a size"},
      {"pool: old, above: 100%", "", "never above 100%"},
      {"pool: G1 Old gen, above: 1m", "", "did you mean 'G1 Old Gen'?"},
      {"pool: old, above: 1m", "collectors: {memory: false}", "collectors.memory is off"},
      {"pool: direct, above: 1m", "collectors: {buffer_pools: false}", "collectors.buffer_pools is off"},
      {"pool: container, above: 1m", "collectors: {container: false}", "collectors.container is off"}};
  for (const auto& [keys, more, reason] : hopeless) {
    EXPECT_THAT(warnings(keys, more), testing::ElementsAre(AllOf(StartsWith("threshold 't' "), HasSubstr(reason))));
  }
  for (const char* keys :
       {"pool: metaspace, above: 50%", "pool: G1 Eden Space, above: 1m", "pool: tenured-LOA, above: 1m",
        "pool: heap, kind: collection_usage, above: 9%", "pool: \"CodeHeap 'non-nmethods'\", above: 9%"}) {
    EXPECT_THAT(warnings(keys), testing::IsEmpty()) << keys;
  }
}

TEST(Config, NoErrorShowsASecret) {
  const std::string hash = kHash;
  for (const std::string& text : Words{
           "basic_auth_users: {prom: SECRET}",
           "basic_auth_users: {prom:SECRET}",
           "basic_auth_users:\n  prom:SECRET",
           "basic_auth_users: [SECRET]",
           "basic_auth_users: {prom: " + hash + "x}",
           "basic_auth_users:\n  " + hash + ": prom",
           "basic_auth_users:\nprom: " + hash,
           "listen: 9404\n  prom " + hash,
           "basic_auth_users: {prom: *SECRET}",
           "tls_server_config: {cert_file: a, key_file: '-----BEGIN PRIVATE KEY----- SECRET'}",
       }) {
    EXPECT_THAT(Error(text), AllOf(StartsWith("/etc/jvm/a.yaml:"), Not(HasSubstr("SECRET")), Not(HasSubstr("Zx1m"))));
  }
}

TEST(Config, FollowsAliasesAndMerges) {
  const Config config = Parse(
      "thresholds:\n- &base {name: a, pool: old, above: &limit 1g}\n- {<<: *base, name: b}\n"
      "- {name: c, pool: heap, above: *limit}");
  EXPECT_EQ(config.thresholds.at(1), (ThresholdSpec{"b", "old", ThresholdKind::kUsage, Bytes{1} << 30}));
  EXPECT_EQ(config.thresholds.at(2).above, Limit(Bytes{1} << 30));
}

TEST(Config, RefusesWhatWouldHangOrOverflowTheStack) {
  EXPECT_THAT(Error(","), HasSubstr("this is not YAML"));
  EXPECT_THAT(Error("thresholds: &a [*a]"), HasSubstr("inside its own anchor"));
  EXPECT_THAT(Error("listen: " + Repeated("[", 10'000)), HasSubstr("nested more deeply"));
  EXPECT_THAT(Error(Repeated("- ", 10'000)), HasSubstr("nested more deeply"));
  EXPECT_THAT(Error(Repeated("[", 1'000'000)), HasSubstr("brackets"));
  EXPECT_THAT(Error(Repeated("- a\n", 30'000)), HasSubstr("too many values"));
}

TEST(Config, TakesAtMost256Thresholds) {
  std::string text = "thresholds:\n";
  for (int i = 0; i < 256; ++i) text += "- {name: t" + std::to_string(i) + ", pool: old, above: 1m}\n";
  EXPECT_EQ(Parse(text).thresholds.size(), 256);
  EXPECT_THAT(Error(text + "- {name: z, pool: old, above: 1m}"), HasSubstr("257 items: keep at most 256"));
}

TEST(Config, RefusesWhatIsNotASmallRegularFile) {
  const test::TempDir dir;
  ASSERT_EQ(mkfifo((dir / "fifo").c_str(), 0600), 0);
  const std::pair<std::string, const char*> cases[] = {
      {dir / "missing", "No such file"},
      {dir / "fifo", "not a regular file"},
      {dir.path(), "directory"},
      {dir.Write("large", std::string((1 << 20) + 1, '#')), "larger than 1 MB"}};
  for (const auto& bad : cases) {
    EXPECT_THAT(ErrorOf([&] { ReadConfigFile(bad.first); }), AllOf(StartsWith(bad.first), HasSubstr(bad.second)));
  }
}

TEST(ConfigText, LoadsBackAsTheSameConfiguration) {
  for (const char* text : {"", "thresholds: []", "listen: 9404", kEveryKey}) {
    EXPECT_EQ(test::ParseConfig(ConfigText(Parse(text)), "elsewhere.yaml"), Parse(text)) << ConfigText(Parse(text));
  }
}

TEST(ConfigText, NamesUsersButNotTheirHashes) {
  EXPECT_THAT(ConfigText(Parse(std::string("basic_auth_users:\n  prom: ") + kHash)),
              AllOf(HasSubstr("prom: <secret>"), Not(HasSubstr("$2"))));
}

SourceSettings ReadProbe(const std::string& text) {
  const auto check = [](const std::string& item) {
    if (item == "bad") throw std::invalid_argument("write a good one");
  };
  const SourceSpec probe{.name = "probe",
                         .on_by_default = false,
                         .options = {{"top", 5, 1, 50}, {"period", 60s, 10, 3600}, {"names", Words{}, 0, 2, check}}};
  return Schema({&probe, 1}).Parse("collectors:\n  " + text, "a.yaml").sources.at("probe");
}

TEST(Collectors, TakeASwitchOrOptions) {
  EXPECT_TRUE(ReadProbe("probe: Yes").enabled);
  EXPECT_FALSE(ReadProbe("probe: off").enabled);
  EXPECT_FALSE(ReadProbe("probe: {enabled: false, top: 3}").enabled);
  EXPECT_EQ(ReadProbe("probe: {top: 010, period: 2m, names: [a, b]}"),
            (SourceSettings{true, {{"top", 10}, {"period", 120s}, {"names", Words{"a", "b"}}}}));
}

TEST(Collectors, RefuseWhatTheSourceCannotUse) {
  const std::pair<const char*, const char*> cases[] = {
      {"prob: true", "prob: unknown key: did you mean 'probe'?"},
      {"probe: {tpo: 1, enable: true}", "probe.tpo: unknown key"},
      {"probe: {top: 51}", "probe.top: '51' cannot be used: write a whole number from 1 to 50"},
      {"probe: {period: 1s}", "probe.period: '1s' is out of range: write from 10s to 1h"},
      {"probe: {period: 10.5s}", "probe.period: write a whole number of seconds"},
      {"probe: {names: [a, b, c]}", "probe.names: the list has 3 items: keep at most 2"},
      {"probe: {names: [a, bad]}", "probe.names[1]: write a good one"}};
  for (const auto& bad : cases) EXPECT_THAT(ErrorOf([&] { ReadProbe(bad.first); }), HasSubstr(bad.second));
}

TEST(AgentArgument, HasAnAddressAFileOrBoth) {
  const std::pair<const char*, AgentArgument> cases[] = {
      {"", {}},
      {"9404", {ListenAddress{"", 9404}}},
      {":9404", {ListenAddress{"", 9404}}},
      {"9404:a.yaml", {ListenAddress{"", 9404}, "a.yaml"}},
      {"9404:2024", {ListenAddress{"", 9404}, "2024"}},
      {"my-host:1", {ListenAddress{"my-host", 1}}},
      {"127.0.0.1:9404:/etc/a:b.yaml", {ListenAddress{"127.0.0.1", 9404}, "/etc/a:b.yaml"}},
      {"[::1]:9404:a.yaml", {ListenAddress{"::1", 9404}, "a.yaml"}},
      {"9404.yaml", {.file = "9404.yaml"}},
      {"/etc/app:1:a.yaml", {.file = "/etc/app:1:a.yaml"}}};
  for (const auto& [text, argument] : cases) EXPECT_EQ(ParseAgentArgument(text), argument) << text;
}

TEST(AgentArgument, RefusesAMistypedAddress) {
  for (const char* text : {"65536", "-1", "localhost", "host:port", "::1:9404", "[::1]", "[::1:9404", "[x]:1", "a b:1",
                           "port=9404", "99999999999999999999999"}) {
    EXPECT_THAT(ErrorOf([&] { RefuseMistypedAddress(ParseAgentArgument(text)); }), StartsWith("agent argument: "))
        << text;
  }
}

}  // namespace
}  // namespace jvm_exporter
