#include "exporter/cli/commands.h"

#include <unistd.h>

#include <cerrno>
#include <cstdio>
#include <system_error>

#include "exporter/config/config_file.h"
#include "exporter/config/config_text.h"
#include "exporter/config/values.h"
#include "exporter/format/exposition.h"
#include "exporter/format/legacy_names.h"
#include "exporter/host/dump.h"
#include "exporter/host/serve.h"
#include "hooks/warn.h"

namespace jvm_exporter {
namespace {

void Print(const std::string& text) {
  if (std::fwrite(text.data(), 1, text.size(), stdout) != text.size() || std::fflush(stdout) != 0) {
    throw std::system_error(errno, std::generic_category(), "cannot write the output");
  }
}

Config ConfigOf(const Arguments& arguments) {
  return arguments.config_file ? LoadConfigFile(*arguments.config_file) : Config();
}

}  // namespace

void RunHost(const Arguments& arguments) {
  Config config = ConfigOf(arguments);
  try {
    if (arguments.listen) config.web.listen = ParseListenAddress(*arguments.listen);
  } catch (const std::invalid_argument& error) {
    throw ConfigError(std::string("--web.listen-address: ") + error.what());
  }
  ServeHost(config, arguments.procfs);
}

int RunDump(const Arguments& arguments) {
  const Config config = ConfigOf(arguments);
  Dump dump = DumpFiles(arguments.files, config);
  if (config.web.legacy_names) AddLegacyNames(dump.metrics);
  Print(Encode(dump.metrics));
  for (const std::string& error : dump.errors) Warn(error);
  return dump.errors.empty() ? 0 : 1;
}

int RunCheckConfig(const Arguments& arguments) {
  const Config config = ConfigOf(arguments);
  if (const auto& tls = config.web.tls) {
    for (const std::filesystem::path& pem : {tls->cert_file, tls->key_file, tls->client_ca_file}) {
      if (pem.empty() || access(pem.c_str(), R_OK) == 0) continue;
      throw std::system_error(errno, std::generic_category(),
                              *arguments.config_file + ": tls_server_config: cannot read " + pem.string());
    }
  }
  Print(ConfigText(config));
  return 0;
}

}  // namespace jvm_exporter
