#include "tests/support/jvm.h"

#include <chrono>
#include <cstdlib>
#include <iostream>
#include <stdexcept>
#include <utility>

#include "tests/support/wait.h"

namespace jvm_exporter::test {
namespace {

void Append(Strings& to, const Strings& more) { to.insert(to.end(), more.begin(), more.end()); }

}  // namespace

std::string AgentPath() {
  const char* other = std::getenv("JVM_EXPORTER_AGENT");
  return other != nullptr ? other : BUILD_DIR "/libjvm_exporter.so";
}

std::string JarPath() { return BUILD_DIR "/jvm_exporter.jar"; }

std::string CliPath() { return BUILD_DIR "/jvm_exporter"; }

std::string WorkloadJar() { return BUILD_DIR "/tests/workloads.jar"; }

std::string TestAgentPath(const std::string& name) { return BUILD_DIR "/tests/lib" + name + ".so"; }

bool HasFirstSample(const Scrape& scrape) {
  return scrape.Has("jvm_exporter_collector_success", {{"collector", "sampler"}}) &&
         scrape.Has("jvm_exporter_collector_success", {{"collector", "native"}});
}

Jvm::Jvm(const Runtime& runtime, const JvmOptions& options) : runtime_(runtime) {
  Strings environment = options.environment;
  // scripts/sanitize names a sanitized agent's runtime so.
  if (const char* preload = std::getenv("JVM_EXPORTER_PRELOAD"))
    environment.push_back(std::string("LD_PRELOAD=") + preload);
  process_.emplace(CommandLine(options), environment);
  if (!options.first.empty()) return;
  if (options.program.empty()) Run("Workload.ready");
  if (!options.agent || options.argument) return;
  FirstSample();
}

Jvm::~Jvm() {
  EXPECT_EQ(process_->Stderr().find("Sanitizer"), std::string::npos);
  if (testing::Test::HasFailure() || std::uncaught_exceptions() > 0) {
    std::cerr << "The JVM's stdout:\n" << process_->Stdout() << "\nand its stderr:\n" << process_->Stderr() << '\n';
  }
}

Strings Jvm::CommandLine(const JvmOptions& options) const {
  Strings command = options.launcher;
  Append(command, {runtime_.jdk.Tool("java"), "-Xmx256m", "-XX:ErrorFile=" + (files_ / "crash.log")});
  Append(command, runtime_.Flags());
  if (options.gc_log && runtime_.jdk.version == 8) {
    Append(command, {"-Xloggc:" + (files_ / "gc.log")});
  } else if (options.gc_log) {
    command.push_back("-Xlog:gc,gc+phases:file=" + (files_ / "gc.log") + ":tags:filecount=0");
  }
  Append(command, options.flags);
  if (options.agent) {
    const std::string file = options.config.empty() ? "" : ":" + files_.Write("config.yaml", options.config);
    const std::string option = options.through_jar ? "-javaagent:" + JarPath() : "-agentpath:" + AgentPath();
    command.push_back(option + "=" + options.argument.value_or(port_.address() + file));
  }
  Append(command,
         options.program.empty() ? Strings{"-cp", WorkloadJar() + options.class_path, "Workload"} : options.program);
  if (!options.first.empty()) command.push_back(options.first);
  return command;
}

std::string Jvm::Run(const std::string& command) {
  Start(command);
  return Finish();
}

void Jvm::Start(const std::string& command) { process_->Write(command + "\n"); }

std::optional<std::string> Jvm::NextReply() const {
  const std::string out = process_->Stdout();
  const std::string marker = "reply " + std::to_string(replies_ + 1) + ": ";
  const std::size_t start = out.find(marker);
  const std::size_t end = out.find('\n', start);
  if (end == std::string::npos) return std::nullopt;
  return out.substr(start + marker.size(), end - start - marker.size());
}

bool Jvm::Finished() const { return NextReply().has_value(); }

std::string Jvm::Finish() {
  WaitUntil("the workload's reply", [&] {
    const bool running = process_->Running();
    if (Finished()) return true;
    if (!running) RequireAlive();
    return false;
  });
  std::string reply = *NextReply();
  ++replies_;
  if (reply.starts_with("failed ")) throw std::runtime_error("the workload " + reply);
  return reply;
}

void Jvm::RequireAlive() {
  if (process_->Running()) return;
  throw std::runtime_error("the JVM ended with status " + std::to_string(process_->Wait()) + "\n" + process_->Stdout() +
                           process_->Stderr() + ReadFile(files_ / "crash.log").substr(0, 4000));
}

test::Scrape Jvm::Scrape() const {
  const HttpReply reply = Get(port_.number(), "/metrics");
  if (reply.status != 200) throw std::runtime_error("a scrape got status " + std::to_string(reply.status));
  return test::Scrape(reply.body);
}

test::Scrape Jvm::ScrapeUntil(const std::string& what, const std::function<bool(const test::Scrape&)>& done) {
  test::Scrape scrape{std::string()};
  WaitUntil(what, [&] {
    RequireAlive();
    const HttpReply reply = Get(port_.number(), "/metrics");
    scrape = test::Scrape(reply.body);
    return reply.status == 200 && done(scrape);
  });
  return scrape;
}

test::Scrape Jvm::FirstSample() { return ScrapeUntil("the first sample", HasFirstSample); }

test::Scrape Jvm::FreshScrape(const std::string& source) {
  // The first reading to end from now on may have begun earlier, and a scrape collects the heap before it looks at
  // ages.
  for (int reading = 0; reading < 2; ++reading) {
    const auto since = std::chrono::steady_clock::now();
    ScrapeUntil("a new reading of " + source, [&, asked = since](const test::Scrape& scrape) mutable {
      const std::vector<Series> age = scrape.Select("jvm_exporter_collector_age_seconds", {{"collector", source}});
      const std::chrono::duration<double> waited = std::exchange(asked, std::chrono::steady_clock::now()) - since;
      return !age.empty() && age[0].value < waited.count();
    });
  }
  return Scrape();
}

std::string Jvm::Jcmd(const Strings& command) const {
  Strings words = {runtime_.jdk.Tool("jcmd"), std::to_string(process_->pid())};
  Append(words, command);
  const test::Finished jcmd = RunCommand(words);
  if (jcmd.status != 0) throw std::runtime_error("jcmd failed: " + jcmd.out + jcmd.err);
  return jcmd.out;
}

int Jvm::Exit() {
  process_->CloseInput();
  return process_->Wait();
}

}  // namespace jvm_exporter::test
