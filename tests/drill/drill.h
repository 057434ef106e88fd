#pragma once

#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "tests/support/jdks.h"

namespace jvm_exporter::test {

class Stage;

/// What must be announced, and by when. Times are in seconds.
struct Expectation {
  /// `critical`, `warning` or `info`; empty if nothing may be announced at all.
  std::string severity{};
  /// The alerts that count, joined by '|'.
  std::string alerts{};
  /// At most this long after the incident began; or, if negative, at least this long before the JVM ran out.
  int deadline = 0;
  /// What the description in the first notification must have, as a regular expression.
  std::string cause{};
};

/// One incident, or one kind of health, on each of some collectors.
struct Drill {
  std::string name;
  std::function<void(Stage&)> stage;
  Expectation expected{};
  std::vector<Gc> collectors = {Gc::kG1, Gc::kParallel, Gc::kZgc};
  /// What must hold when its recording is replayed kStretch times slower.
  std::optional<Expectation> stretched{};
};

/// Ten minutes become six hours.
inline constexpr int kStretch = 36;

const std::vector<Drill>& Drills();

/// As in "leak.G1".
std::string NameOfRun(const Drill& drill, Gc gc);

/// When things happened in one run of a drill, in Unix seconds or in those of its recording.
struct Timeline {
  double start = 0;
  /// Of the incident.
  double onset = 0;
  std::optional<double> ran_out{};
  double end = 0;

  /// Nothing if it was to run out and did not.
  [[nodiscard]] std::optional<double> Deadline(const Expectation& expected) const {
    if (expected.deadline > 0) return onset + expected.deadline;
    return ran_out ? std::optional(*ran_out + expected.deadline) : std::nullopt;
  }
};

}  // namespace jvm_exporter::test
