#include "exporter/cli/commands.h"

#include <unistd.h>

#include <cerrno>
#include <cstdio>
#include <system_error>

#include "exporter/config/config_file.h"
#include "exporter/config/config_text.h"

namespace jvm_exporter {
namespace {

void Print(const std::string& text) {
  if (std::fwrite(text.data(), 1, text.size(), stdout) != text.size() || std::fflush(stdout) != 0) {
    throw std::system_error(errno, std::generic_category(), "cannot write the output");
  }
}

}  // namespace

int CheckConfig(const std::string& file) {
  const Config config = LoadConfigFile(file);
  if (const auto& tls = config.web.tls) {
    for (const std::filesystem::path& pem : {tls->cert_file, tls->key_file, tls->client_ca_file}) {
      if (pem.empty() || access(pem.c_str(), R_OK) == 0) continue;
      throw std::system_error(errno, std::generic_category(),
                              file + ": tls_server_config: cannot read " + pem.string());
    }
  }
  Print(ConfigText(config));
  return 0;
}

}  // namespace jvm_exporter
