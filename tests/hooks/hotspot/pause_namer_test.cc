#include "hooks/hotspot/pause_namer.h"

#include <gmock/gmock.h>

#include "hooks/hotspot/perf_heap.h"
#include "tests/support/editable_perf_data.h"
#include "tests/support/fake_procfs.h"

namespace jvm_exporter {
namespace {

using enum Reach;
using testing::ElementsAre;

/// The numbers of G1's collectors in PerfData.
enum G1Counter : std::uint8_t { kYoungGc, kFullGc, kRemarkOrCleanup };

/// What the namer makes of these pauses, replayed on the PerfData of a real JVM.
std::vector<Reach> Named(std::initializer_list<G1Counter> pauses) {
  test::EditablePerfData jvm(test::RealPerfData("g1"));
  HeapModel heap({});
  PauseNamer namer(jvm.perf(), *RulesOf(jvm.perf()), heap);

  std::vector<Reach> reaches;
  for (const G1Counter counter : pauses) {
    namer.Start();
    EXPECT_TRUE(jvm.Add(CollectorCounter(counter, "invocations"), 1));
    Pause pause;
    EXPECT_TRUE(namer.Finish(pause));
    reaches.push_back(pause.reach);
  }
  return reaches;
}

TEST(PauseNamer, TellsG1sRemarkFromItsCleanup) {
  EXPECT_THAT(Named({kYoungGc, kRemarkOrCleanup, kYoungGc, kRemarkOrCleanup, kYoungGc, kRemarkOrCleanup}),
              ElementsAre(kYoung, kRemark, kYoung, kNone, kYoung, kRemark));
}

TEST(PauseNamer, ExpectsNoCleanupAfterAFullCollection) {
  EXPECT_THAT(Named({kYoungGc, kRemarkOrCleanup, kFullGc, kYoungGc, kRemarkOrCleanup}),
              ElementsAre(kYoung, kRemark, kFull, kYoung, kRemark));
}

TEST(PauseNamer, TakesTheLastPauseOfAnAbortedCycleForNoCollection) {
  EXPECT_THAT(Named({kYoungGc, kFullGc, kRemarkOrCleanup, kYoungGc, kRemarkOrCleanup, kRemarkOrCleanup}),
              ElementsAre(kYoung, kFull, kNone, kYoung, kRemark, kNone));
}

}  // namespace
}  // namespace jvm_exporter
