#pragma once

#include <functional>
#include <optional>
#include <string>

#include "tests/support/http_client.h"
#include "tests/support/jdks.h"
#include "tests/support/process.h"
#include "tests/support/scrape.h"

namespace jvm_exporter::test {

inline constexpr double kMiB = 1 << 20;

/// The agent under test: that of this build, or $JVM_EXPORTER_AGENT.
std::string AgentPath();
std::string JarPath();
std::string CliPath();
std::string WorkloadJar();
/// The library built from tests/agents/<name>.cc.
std::string TestAgentPath(const std::string& name);

bool HasFirstSample(const Scrape& scrape);

struct JvmOptions {
  /// They come after the fixture's own, and so override those; and before the agent. Its -Xmx256m is enough for
  /// `main` not to wait for the first sample, as in production.
  Strings flags{};
  /// The text of a configuration file; none if empty.
  std::string config{};
  /// The agent's whole argument, in place of the reserved port and the file. The fixture then waits for no scrape.
  std::optional<std::string> argument{};
  bool agent = true;
  /// Whether the agent is loaded with -javaagent, in place of -agentpath.
  bool through_jar = false;
  bool gc_log = false;
  /// A command that the workload runs before anything else. The fixture then waits for nothing.
  std::string first{};
  /// Words to put before `java`, such as {"prlimit", "--nofile=64"}, and NAME=VALUE pairs.
  Strings launcher{};
  Strings environment{};
  /// More for the workload's, starting with a colon.
  std::string class_path{};
  /// In place of the workload: the class path, main class and arguments of another program.
  Strings program{};
};

/// A real JVM that runs tests/workloads/Workload.java under the agent. By default the constructor returns once the
/// workload takes commands and each of the agent's lanes has had its first turn.
class Jvm {
 public:
  explicit Jvm(const Runtime& runtime = DefaultRuntime(), const JvmOptions& options = {});
  ~Jvm();
  Jvm(const Jvm&) = delete;
  Jvm& operator=(const Jvm&) = delete;

  /// Runs one command, such as "Heap.churn 200", and returns its result. Throws if it does.
  std::string Run(const std::string& command);
  /// The two halves of Run, for doing something meanwhile.
  void Start(const std::string& command);
  std::string Finish();
  /// Whether Finish would return at once.
  [[nodiscard]] bool Finished() const;

  /// Throws unless /metrics answers 200.
  [[nodiscard]] test::Scrape Scrape() const;
  /// Scrapes until `done` is true, and returns that scrape. A refused connection counts as false.
  test::Scrape ScrapeUntil(const std::string& what, const std::function<bool(const test::Scrape&)>& done);
  test::Scrape FirstSample();
  /// A scrape whose values from this sampled source were read, from start to end, after the call.
  test::Scrape FreshScrape(const std::string& source = "memory");

  /// The output of `jcmd <pid> <command>`.
  [[nodiscard]] std::string Jcmd(const Strings& command) const;
  [[nodiscard]] std::string GcLogText() const { return ReadFile(files_ / "gc.log"); }

  /// Lets `main` return, and gives the exit status.
  int Exit();

  Process& process() { return *process_; }
  [[nodiscard]] const ReservedPort& port() const { return port_; }
  [[nodiscard]] const TempDir& files() const { return files_; }

 private:
  [[nodiscard]] Strings CommandLine(const JvmOptions& options) const;
  [[nodiscard]] std::optional<std::string> NextReply() const;
  void RequireAlive();

  Runtime runtime_;
  TempDir files_;
  ReservedPort port_;
  std::optional<Process> process_;
  int replies_ = 0;
};

}  // namespace jvm_exporter::test
