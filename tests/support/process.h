#pragma once

#include <sys/types.h>

#include <filesystem>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "tests/support/temp_dir.h"

namespace jvm_exporter::test {

using Strings = std::vector<std::string>;

/// A child process whose output goes to files. It is killed when this object goes, or when the test itself dies.
class Process {
 public:
  /// `environment` holds NAME=VALUE pairs to add to our own.
  explicit Process(const Strings& command, const Strings& environment = {});
  ~Process();
  Process(const Process&) = delete;
  Process& operator=(const Process&) = delete;

  [[nodiscard]] pid_t pid() const { return pid_; }
  void Write(std::string_view input) const;
  void CloseInput();
  void Signal(int signal) const;

  bool Running();
  /// Waits for the end, and returns the exit status as a shell gives it: 128 + N for signal N.
  int Wait();

  /// All that it has written so far.
  [[nodiscard]] std::string Stdout() const { return ReadFile(files_ / "stdout"); }
  [[nodiscard]] std::string Stderr() const { return ReadFile(files_ / "stderr"); }

 private:
  TempDir files_;
  pid_t pid_ = 0;
  int input_ = -1;
  std::optional<int> status_;
};

struct Finished {
  int status;
  std::string out;
  std::string err;
};

/// Runs a command to its end.
Finished RunCommand(const Strings& command, std::string_view input = "", const Strings& environment = {});

}  // namespace jvm_exporter::test
