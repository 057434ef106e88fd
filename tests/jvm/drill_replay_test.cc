// The shipped rules, on what real JVMs showed in each drill. `scripts/drill --record` makes the recordings anew.

#include <gtest/gtest.h>

#include <algorithm>

#include "tests/drill/recording.h"

namespace jvm_exporter::test {
namespace {

void ExpectOfReplay(const std::string& run, const Expectation& expected, int stretch) {
  const TempDir files;
  const std::string replay = ReplayOf(ReadFile(RecordingPath(run)), expected, stretch);
  const Finished promtool = RunCommand({"promtool", "test", "rules", files.Write("replay.yaml", replay)});
  EXPECT_EQ(promtool.status, 0) << run << ", " << stretch << " times slower:\n" << promtool.out << promtool.err;
}

using Replay = testing::TestWithParam<std::size_t>;

TEST_P(Replay, IsAnnouncedInTimeOrNotAtAll) {
  const Drill& drill = Drills()[GetParam()];
  for (const Gc gc : drill.collectors) {
    ExpectOfReplay(NameOfRun(drill, gc), drill.expected, 1);
    if (drill.stretched) ExpectOfReplay(NameOfRun(drill, gc), *drill.stretched, kStretch);
  }
}

std::string NameOf(const testing::TestParamInfo<std::size_t>& info) {
  std::string name = Drills()[info.param].name;
  std::ranges::replace(name, '-', '_');
  return name;
}

INSTANTIATE_TEST_SUITE_P(Drills, Replay, testing::Range<std::size_t>(0, Drills().size()), NameOf);

}  // namespace
}  // namespace jvm_exporter::test
