#pragma once

#include <optional>
#include <span>
#include <vector>

#include "tests/support/trial.h"

namespace jvm_exporter::test {

/// The collections of one pause as JVMTI tells of it.
struct ImpliedPause {
  /// Of G1's Cleanup on JDK 8, which came before.
  std::vector<LoggedCollection> unseen;
  std::vector<LoggedCollection> collections;

  [[nodiscard]] bool Is(LoggedPause::Kind kind) const;
  [[nodiscard]] bool Mentions(const std::string& text) const;
};

std::vector<ImpliedPause> PausesOf(const Runtime& runtime, const HeapLog& log);

/// What the log of a collector that frees memory only in pauses implies, once some of those have ended.
class Implied {
 public:
  Implied(const Runtime& runtime, double region_size, std::span<const ImpliedPause> pauses);

  /// Nothing until the old pool has been collected.
  [[nodiscard]] std::optional<Range> live() const { return live_; }
  /// Without what G1's Cleanup freed on JDK 8, at the least: humongous objects that came meanwhile hide that.
  [[nodiscard]] Range freed() const { return freed_; }
  /// The highest that this has been, which is what a counter shows.
  [[nodiscard]] Range most_freed() const { return most_freed_; }
  /// Nothing where the log does not say.
  [[nodiscard]] std::optional<Range> promoted() const { return promoted_; }
  [[nodiscard]] Range Crossings(const Limit& limit) const;

 private:
  void Add(const LoggedCollection& collection, bool alone);
  void FollowOldPool(const LoggedCollection& collection, Range old);

  Runtime runtime_;
  double region_size_;
  std::vector<Range> heap_, old_, left_;
  std::optional<Range> live_, window_, promoted_ = Range{};
  Range freed_, most_freed_;
  bool cycle_was_aborted_ = false;
};

}  // namespace jvm_exporter::test
