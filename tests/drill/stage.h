#pragma once

#include <list>
#include <map>
#include <mutex>
#include <string>

#include "tests/drill/drill.h"
#include "tests/support/jvm.h"

namespace jvm_exporter::test {

double UnixTime();

/// The file from which Prometheus learns what to scrape. Thread-safe.
class Targets {
 public:
  Targets() { Write(); }

  [[nodiscard]] std::string path() const { return files_ / "targets.json"; }
  void Add(const std::string& address, const Labels& labels);
  void Remove(const std::string& address);

 private:
  void Write();

  TempDir files_;
  std::mutex mutex_;
  std::map<std::string, Labels> targets_;
};

/// What one run of a drill has to work with. Each has a thread of its own.
class Stage {
 public:
  Stage(std::string name, Gc gc, Targets& targets);
  ~Stage();
  Stage(const Stage&) = delete;
  Stage& operator=(const Stage&) = delete;

  [[nodiscard]] Runtime runtime() const { return DefaultRuntime(gc_); }
  [[nodiscard]] const Timeline& timeline() const { return timeline_; }

  /// A JVM under the agent with its default configuration, which lasts as long as the stage.
  Jvm& Launch(JvmOptions options = {});
  /// The same, and a target.
  Jvm& Start(const JvmOptions& options = {});
  void Scrape(const std::string& address, Labels labels = {});
  void StopScraping(const std::string& address) { targets_.Remove(address); }

  /// Words to put before `java` that put it in a new cgroup, below our own, with that limit. Throws if none can be
  /// made.
  Strings WithMemoryLimit(int mib);
  Strings WithCpuQuota(int percent);

  static void Wait(int seconds);
  /// The incident begins now.
  void Begin() { timeline_.onset = UnixTime(); }
  /// Runs a command for as long as it takes, and notes the time if the JVM runs out of memory or is killed in it.
  void Run(Jvm& jvm, const std::string& command);
  /// Takes its targets away.
  void End();

 private:
  Strings InCgroup(const std::string& controller, const Labels& version_1, const Labels& version_2);

  std::string name_;
  Gc gc_;
  Targets& targets_;
  Timeline timeline_;
  Strings addresses_;
  std::string cgroup_;
  std::list<Jvm> jvms_;
};

}  // namespace jvm_exporter::test
