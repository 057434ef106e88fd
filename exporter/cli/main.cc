#include <CLI/App.hpp>
#include <CLI/Config.hpp>
#include <CLI/Formatter.hpp>
#include <cstdio>
#include <exception>
#include <string>

#include "exporter/cli/commands.h"
#include "hooks/source/warn.h"

namespace jvm_exporter {
namespace {

constexpr int kUsageError = 2;

constexpr const char* kExamples = R"(Examples:
  jvm_exporter host --web.listen-address :9404    serve every JVM on this machine
  jvm_exporter dump 1234                          print a running JVM's metrics
  jvm_exporter dump /tmp/hsperfdata_app/1234      the same, even if it has been killed
  jvm_exporter dump verbosegc.log.00*             print the totals of an OpenJ9 log
  jvm_exporter report 1234                        print what has happened to a JVM, and the suspects
  jvm_exporter explain 1234 ThreadPool            print what the rules make of some MBeans
  jvm_exporter check-config jvm_exporter.yaml     check a file before a JVM reads it

To load the agent into a JVM instead:
  java -agentpath:/path/to/libjvm_exporter.so=9404 -jar app.jar)";

int Run(int argc, char** argv) {
  CLI::App app("Prometheus metrics of JVMs, read from outside them.", "jvm_exporter");
  app.set_version_flag("--version", "jvm_exporter " JVM_EXPORTER_VERSION);
  app.footer(kExamples);
  app.require_subcommand(0, 1);
  Arguments arguments;

  CLI::App* host = app.add_subcommand("host", "Serve the metrics of every JVM on this machine");
  host->add_option("--web.listen-address", arguments.listen, "[host:]port; wins over the file's (127.0.0.1:9404)");
  host->add_option("--config.file", arguments.config_file, "A YAML configuration");
  host->add_option("--path.procfs", arguments.procfs, "Where procfs is mounted (/proc)");

  CLI::App* dump =
      app.add_subcommand("dump", "Print the metrics of running JVMs, PerfData files or OpenJ9 verbose GC logs once");
  dump->add_option("PID|FILE", arguments.files, "The processes and files to read")->required();
  dump->add_option("--config.file", arguments.config_file, "A YAML configuration");

  CLI::App* check = app.add_subcommand("check-config", "Print the configuration that a file gives, or what is wrong");
  check->add_option("FILE", arguments.config_file, "A YAML configuration")->required();

  CLI::App* report = app.add_subcommand("report", "Print a JVM's incidents and their suspects, for a ticket");
  report
      ->add_option("URL|PID|STATE_DIR", arguments.source,
                   "The agent, its last words, or - for /events on standard input")
      ->required();

  CLI::App* explain = app.add_subcommand("explain", "Print what an agent's rules make of each MBean attribute");
  explain->add_option("URL|PID", arguments.source, "The agent, whose file has explain_rules: true")->required();
  explain->add_option("FILTER", arguments.filter, "Only the attributes whose text has this in it");

  try {
    app.parse(argc, argv);
  } catch (const CLI::ParseError& error) {
    return app.exit(error) == 0 ? 0 : kUsageError;
  }
  if (*host) RunHost(arguments);
  if (*dump) return RunDump(arguments);
  if (*report) return RunReport(arguments);
  if (*explain) return RunExplain(arguments);
  if (*check) return RunCheckConfig(arguments);
  std::fputs(app.help().c_str(), stderr);
  return kUsageError;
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
