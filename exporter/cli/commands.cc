#include "exporter/cli/commands.h"

#include <unistd.h>

#include <cerrno>
#include <cstdio>
#include <system_error>

#include "exporter/agent/all_sources.h"
#include "exporter/cli/agent_finder.h"
#include "exporter/cli/serve.h"
#include "exporter/config/config_file.h"
#include "exporter/config/config_warnings.h"
#include "exporter/config/schema.h"
#include "exporter/config/values.h"
#include "exporter/format/text_encoder.h"
#include "exporter/http/fetch.h"
#include "exporter/scrape/assemble.h"
#include "hooks/host/dump.h"
#include "hooks/process/fields.h"
#include "hooks/source/warn.h"

namespace jvm_exporter {
namespace {

Config ConfigOf(const Arguments& arguments) {
  if (!arguments.config_file) return Schema::Defaults(AllSources());
  return Schema(AllSources()).Parse(ReadConfigFile(*arguments.config_file), *arguments.config_file);
}

}  // namespace

void Print(const std::string& text) {
  if (std::fwrite(text.data(), 1, text.size(), stdout) != text.size() || std::fflush(stdout) != 0) {
    throw std::system_error(errno, std::generic_category(), "cannot write the output");
  }
}

void RunHost(const Arguments& arguments) {
  std::optional<ListenAddress> listen;
  try {
    if (arguments.listen) listen = ParseListenAddress(*arguments.listen);
  } catch (const std::invalid_argument& error) {
    throw ConfigError(std::string("--web.listen-address: ") + error.what());
  }
  // As from a variable that is not set. The file that was meant may have a password.
  if (arguments.config_file == "") throw ConfigError("--config.file: the name is empty");
  ServeHost(arguments.config_file.value_or(""), listen, arguments.procfs);
}

int RunDump(const Arguments& arguments) {
  const Config config = ConfigOf(arguments);
  const Dump dump(arguments.files, config.AllThresholds(), config.sources);
  Print(AssembleScrape(dump, kPrometheusText, {.legacy_names = config.web.legacy_names, .labels = config.web.labels}));
  for (const std::string& error : dump.errors()) Warn(error);
  return dump.errors().empty() ? 0 : 1;
}

int RunExplain(const Arguments& arguments) {
  const std::string& source = arguments.source;
  Print(FetchExplanation(IsPid(source) ? ReachAgentIn(std::stoi(source)).url : source, arguments.filter));
  return 0;
}

int RunCheckConfig(const Arguments& arguments) {
  const Config config = ConfigOf(arguments);
  if (const auto& tls = config.web.tls) {
    for (const std::string& pem : {tls->cert_file, tls->key_file, tls->client_ca_file}) {
      if (pem.empty() || access(pem.c_str(), R_OK) == 0) continue;
      throw std::system_error(errno, std::generic_category(),
                              *arguments.config_file + ": tls_server_config: cannot read " + pem);
    }
  }
  Print(Schema(AllSources()).Text(config));
  for (const std::string& warning : config.warnings) Warn(warning);
  for (const std::string& warning : UntestableThresholds(config))
    Warn(*arguments.config_file + ": warning: " + warning);
  return 0;
}

}  // namespace jvm_exporter
