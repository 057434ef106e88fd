#include "exporter/config/config_file.h"

#include <fcntl.h>
#include <sys/stat.h>

#include <cerrno>
#include <chrono>
#include <system_error>

#include "exporter/config/sections.h"
#include "exporter/config/values.h"
#include "hooks/descriptor.h"

namespace jvm_exporter {
namespace {

using namespace std::chrono_literals;

constexpr off_t kMaxFileSize = 1 << 20;

std::string ReadConfigText(const std::filesystem::path& file) {
  const auto refuse = [&](const std::string& problem) { throw ConfigError(file.string() + ": " + problem); };
  const auto refuse_errno = [&] {
    refuse("cannot read the configuration (" + std::generic_category().message(errno) +
           "): check the path and its permissions");
  };
  const Descriptor input(open(file.c_str(), O_RDONLY | O_NONBLOCK | O_NOCTTY | O_CLOEXEC));
  struct stat status{};
  if (!input || fstat(input.get(), &status) != 0) refuse_errno();
  if (S_ISDIR(status.st_mode)) refuse("this is a directory: name the YAML file in it");
  if (!S_ISREG(status.st_mode)) refuse("this is not a regular file: name a YAML file");
  if (status.st_size > kMaxFileSize) refuse("the file is larger than 1 MB: check that it is the configuration");
  std::string text(status.st_size, '\0');
  const ssize_t size = read(input.get(), text.data(), text.size());
  if (size < 0) refuse_errno();
  if (size != status.st_size) refuse("the file changed while it was read: try again");
  return text;
}

Config ReadConfig(const Setting& root) {
  Config config;
  WebConfig& web = config.web;
  const auto parse_limit = [](const std::string& text) { return ParseDuration(text, 100ms, 24h); };
  root.ReadKeys({
      {"listen", [&](const Setting& value) { web.listen = value.As(ParseListenAddress); }},
      {"legacy_names", [&](const Setting& value) { web.legacy_names = value.As(ParseSwitch); }},
      {"ready_stall_limit", [&](const Setting& value) { web.ready_stall_limit = value.As(parse_limit); }},
      {"tls_server_config", [&](const Setting& value) { web.tls = ReadTls(value); }},
      {"basic_auth_users", [&](const Setting& value) { web.basic_auth_users = ReadUsers(value); }},
      {"thresholds", [&](const Setting& value) { config.thresholds = ReadThresholds(value); }},
      {"collectors", [&](const Setting& value) { ReadCollectors(value, AllSources(), config.collectors); }},
      {"host", [&](const Setting& value) { config.host = ReadHost(value); }},
  });
  return config;
}

}  // namespace

Config LoadConfigFile(const std::filesystem::path& file) { return ParseConfig(ReadConfigText(file), file); }

Config ParseConfig(const std::string& text, const std::filesystem::path& file) {
  try {
    const YamlTree tree(text);
    return ReadConfig(Setting(file, tree.root()));
  } catch (const YamlError& error) {
    throw ConfigError(file.string() + ":" + std::to_string(error.line) + ": " + error.what());
  }
}

}  // namespace jvm_exporter
