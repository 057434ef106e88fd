#include "metrics/model/native_buckets.h"

#include <gmock/gmock.h>

#include <cmath>

namespace jvm_exporter::test {
namespace {

NativeBuckets::Counts CountsOf(std::initializer_list<double> values) {
  NativeBuckets buckets;
  for (const double value : values) buckets.Count(value);
  prometheus::ClientMetric series;
  buckets.AddTo(series);
  return NativeBuckets::Of(series);
}

TEST(NativeBuckets, AgreeWithTheLogarithm) {
  for (int i = 0; i < 2000; ++i) {
    const double value = 1e-6 * std::pow(1.0137, i);
    EXPECT_EQ(CountsOf({value}).first_index, std::ceil(8 * std::log2(value))) << value;
  }
}

TEST(NativeBuckets, IncludeTheirUpperBoundAndLoseNothingAtEitherEnd) {
  const NativeBuckets::Counts counts = CountsOf({-1, 0, NativeBuckets::kZero, 1, 1, std::nextafter(1., 2.), 1.25});
  EXPECT_EQ(counts.zeros, 3);
  EXPECT_EQ(counts.first_index, 0);
  EXPECT_THAT(counts.buckets, testing::ElementsAre(2, 1, 0, 1));
  EXPECT_EQ(counts.total, 7);
  EXPECT_EQ(CountsOf({1e300}).first_index, 160);
}

}  // namespace
}  // namespace jvm_exporter::test
