#include "metrics/heap/metaspace_footprint.h"

#include <gtest/gtest.h>

namespace jvm_exporter {
namespace {

class Footprint : public testing::Test {
 protected:
  /// In MiB.
  Bytes Of(Bytes used, Bytes committed, GcEpoch epoch = 2) {
    return footprint_.Observe({used << 20, committed << 20}, epoch) >> 20;
  }

  MetaspaceFootprint footprint_;
};

TEST_F(Footprint, IsWhatIsCommittedWhileThatGrows) {
  EXPECT_EQ(Of(5, 6), 6);
  EXPECT_EQ(Of(20, 95), 95);
}

TEST_F(Footprint, FallsWhenClassesGoAndComesBackWithThemThoughNothingIsUncommitted) {
  Of(20, 95);
  EXPECT_EQ(Of(5, 95), 5);
  EXPECT_EQ(Of(19, 95), 79);
  EXPECT_EQ(Of(20, 95), 95);
}

TEST_F(Footprint, IsWhatIsCommittedAgainOnceTheJvmNeedsMore) {
  Of(50, 60);
  Of(5, 60);
  EXPECT_EQ(Of(15, 62), 62);
}

TEST_F(Footprint, LearnsNothingFromASampleThatAPauseOvertook) {
  Of(20, 95);
  Of(5, 95, 4);
  Of(21, 99);
  EXPECT_EQ(Of(6, 95, 4), 6);
}

}  // namespace
}  // namespace jvm_exporter
