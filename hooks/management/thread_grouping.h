#pragma once

#include <cstddef>
#include <set>
#include <string>
#include <vector>

namespace jvm_exporter {

/// Sorts the names of threads into a bounded number of groups. Not thread-safe.
class ThreadGrouping {
 public:
  /// `patterns` are shell wildcards. Each is a group of its own name, on top of `max_groups` and `other`.
  ThreadGrouping(std::vector<std::string> patterns, std::size_t max_groups);

  /// The first pattern that matches; else the name without its numbers, as "pool-thread" for "pool-1-thread-12", if
  /// that is among the first `max_groups` such names; else "other". It is valid text if the name and patterns are.
  std::string GroupOf(const std::string& name);

 private:
  std::vector<std::string> patterns_;
  std::size_t max_groups_;
  std::set<std::string> groups_;
};

/// Throws std::invalid_argument, with the remedy, for what is not meant as a shell wildcard.
void CheckThreadPattern(const std::string& pattern);

}  // namespace jvm_exporter
