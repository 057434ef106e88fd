#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <utility>

#include "hooks/source/descriptor.h"
#include "metrics/incidents/run.h"

namespace jvm_exporter {

/// The folder in which a JVM keeps its last words. Any call may hang with the disk, and throws with one line for the
/// user.
class StateDir {
 public:
  explicit StateDir(std::filesystem::path folder) : folder_(std::move(folder)) {}

  /// Makes the folder this process's for as long as it lives. Returns false if it is another's.
  bool Claim();
  [[nodiscard]] bool IsClaimed() const;

  /// What was stored of the latest run, and of the one before; nothing if there is none.
  [[nodiscard]] std::optional<PastRun> Last() const;
  [[nodiscard]] std::optional<PastRun> BeforeLast(WallTime next_start) const;

  /// Makes the latest run the one before. Returns whether there was one.
  bool Shift();
  /// Replaces the latest run's file at once and as a whole.
  void Write(const std::string& content);
  /// Overwrites the start of it, which takes no new space. Returns false if the file has gone, or has yet to be
  /// written.
  bool WriteHead(const std::string& head);

 private:
  std::filesystem::path folder_;
  Descriptor lock_, file_;
};

}  // namespace jvm_exporter
