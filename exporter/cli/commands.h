#pragma once

#include <optional>
#include <string>
#include <vector>

// The subcommands. Each returns its exit status, or throws with one line for the user.

namespace jvm_exporter {

struct Arguments {
  std::optional<std::string> config_file;
  std::optional<std::string> listen;
  std::string procfs = "/proc";
  std::vector<std::string> files;
  std::string source;
  std::string filter;
};

[[noreturn]] void RunHost(const Arguments& arguments);
int RunDump(const Arguments& arguments);
int RunCheckConfig(const Arguments& arguments);
int RunReport(const Arguments& arguments);
int RunExplain(const Arguments& arguments);

/// To standard output; throws if that fails.
void Print(const std::string& text);

}  // namespace jvm_exporter
