#include <CLI/App.hpp>
#include <CLI/Config.hpp>
#include <CLI/Formatter.hpp>
#include <exception>
#include <string>

#include "exporter/cli/commands.h"
#include "hooks/warn.h"

namespace jvm_exporter {
namespace {

int Run(int argc, char** argv) {
  CLI::App app("Prometheus metrics of JVMs, read from outside them.", "jvm_exporter");
  app.set_version_flag("--version", "jvm_exporter " JVM_EXPORTER_VERSION);
  std::string config_file;
  CLI::App* check = app.add_subcommand("check-config", "Print the configuration that a file gives, or what is wrong");
  check->add_option("FILE", config_file, "A YAML configuration")->required();
  app.require_subcommand(1);
  CLI11_PARSE(app, argc, argv);
  return CheckConfig(config_file);
}

}  // namespace
}  // namespace jvm_exporter

int main(int argc, char** argv) {
  try {
    return jvm_exporter::Run(argc, argv);
  } catch (const std::exception& error) {
    jvm_exporter::Warn(error.what());
    return 1;
  }
}
