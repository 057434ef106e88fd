#pragma once

#include <filesystem>
#include <string>

#include "tests/support/jvm.h"

namespace jvm_exporter::test {

/// Stops a JVM inside a GC pause for as long as a test likes. Start the JVM with environment().
class Freezer {
 public:
  /// This loads the freeze agent after the exporter, so that the exporter sees the pause begin before it is held.
  [[nodiscard]] std::string environment() const {
    return "_JAVA_OPTIONS=-agentpath:" + TestAgentPath("freeze_agent") + "=" + (files_ / "frozen");
  }

  void Begin(Jvm& jvm) const {
    files_.Write("frozen", "");
    jvm.Start("Heap.gc 1");
  }

  /// The same, and returns once the exporter has noticed.
  void Freeze(Jvm& jvm) const {
    Begin(jvm);
    jvm.ScrapeUntil("the stall", [](const Scrape& scrape) { return scrape.Sum("jvm_stalled_seconds") > 0; });
  }

  void Thaw(Jvm& jvm) const {
    std::filesystem::remove(files_ / "frozen");
    jvm.Finish();
  }

 private:
  TempDir files_;
};

}  // namespace jvm_exporter::test
