#pragma once

#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "tests/support/http_client.h"
#include "tests/support/process.h"
#include "tests/support/scrape.h"

namespace jvm_exporter::test {

/// A running `jvm_exporter host`. It sees only the real processes that it is shown, so other tests' JVMs stay out.
class HostExporter {
 public:
  /// `config` is YAML, and `host_keys` more keys of its `host:` section, as in "include_apps: [a], exclude_apps: [b]".
  /// `launcher` goes before the command.
  explicit HostExporter(const std::vector<pid_t>& pids, const std::string& config = "",
                        const std::string& host_keys = "", const Strings& launcher = {});

  void Show(pid_t pid) const;
  /// Replaces the whole of its configuration file.
  void Edit(const std::string& config) const { procfs_.Write("config.yaml", config); }

  [[nodiscard]] test::Scrape Scrape() const;
  test::Scrape ScrapeUntil(const std::string& what, const std::function<bool(const test::Scrape&)>& done) const;

  Process& process() { return *process_; }
  [[nodiscard]] const ReservedPort& port() const { return port_; }

 private:
  TempDir procfs_;
  ReservedPort port_;
  std::optional<Process> process_;
};

}  // namespace jvm_exporter::test
