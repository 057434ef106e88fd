// docs/configuration.schema.json, as Python's jsonschema applies it, against the exporter's own verdict.

#include <gmock/gmock.h>

#include <nlohmann/json.hpp>

#include "tests/support/configs.h"
#include "tests/support/process.h"

namespace jvm_exporter::test {
namespace {

bool Parses(const std::string& text) try {
  ParseConfig(text);
  return true;
} catch (const ConfigError&) {
  return false;
}

void ExpectBothToSay(bool valid, const Strings& files) {
  const Finished python = RunCommand({"/usr/bin/python3", "-X", "utf8", "-c", R"(
import json, sys, jsonschema, yaml
schema = json.load(open(sys.argv[1]))
jsonschema.Draft7Validator.check_schema(schema)
print(json.dumps([jsonschema.Draft7Validator(schema).is_valid(yaml.safe_load(text)) for text in json.load(sys.stdin)])))",
                                      std::string(SOURCE_DIR) + "/docs/configuration.schema.json"},
                                     nlohmann::json(files).dump());
  ASSERT_EQ(python.status, 0) << python.err;
  const auto verdicts = nlohmann::json::parse(python.out).get<std::vector<bool>>();
  for (std::size_t i = 0; i < files.size(); ++i) {
    EXPECT_EQ(Parses(files[i]), valid) << files[i];
    EXPECT_EQ(verdicts.at(i), valid) << files[i];
  }
}

TEST(JsonSchema, AcceptsWhatTheExporterAccepts) {
  ExpectBothToSay(
      true, {ReadFile(SOURCE_DIR "/tests/released/98a040d/every_key.yaml"),
             ReadFile(SOURCE_DIR "/deploy/demo/jvm_exporter.yaml"), Schema(AllSources()).Text(ParseConfig("")), "",
             "listen: 9404\nlegacy_names: 'On'\nhost:\ncollectors:",
             "extra_thresholds: [{name: 1, pool: old, above: 1048576}]"});
}

TEST(JsonSchema, RefusesTheUsualSlips) {
  ExpectBothToSay(false, {"treshold: []", "listen: localhost", "legacy_names: maybe", "ready_stall_limit: 5",
                          "thresholds: [{name: a, pool: old}]", "thresholds: [{name: a, pool: old, above: much}]",
                          "extra_thresholds: [{name: a, pool: old, above: 1m, kind: usag}]", "thresholds: a",
                          "tls_server_config: {cert_file: a}", "basic_auth_users: {prom: secret}",
                          "collectors: {memroy: true}", "collectors: {class_histogram: {top: 501}}",
                          "collectors: {memory: {top: 1}}", "collectors: {memory: }", "host: {include_apps: {a: b}}"});
}

}  // namespace
}  // namespace jvm_exporter::test
