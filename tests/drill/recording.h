#pragma once

// A recording is what Prometheus scraped in one run of a drill, of the series that the rules use. Its first line is the
// run's Timeline, and each other line a series, a tab, and its values as `promtool test rules` takes them.

#include <string>

#include "tests/drill/drill.h"
#include "tests/support/prometheus.h"

namespace jvm_exporter::test {

std::string RecordingPath(const std::string& run);

std::string Record(const Prometheus& prometheus, const std::string& run, const Timeline& timeline);

/// A file for `promtool test rules`, which passes if the shipped rules do as expected on the recording made that many
/// times slower.
std::string ReplayOf(const std::string& recording, const Expectation& expected, int stretch);

}  // namespace jvm_exporter::test
