#include "metrics/heap/threshold.h"

#include <gtest/gtest.h>

#include <random>
#include <thread>

namespace jvm_exporter {
namespace {

TEST(Threshold, CountsOnlyUsageStrictlyAboveItsLimit) {
  Threshold threshold;
  EXPECT_FALSE(threshold.Observe(1'000, 0));
  threshold.SetLimit(100);
  EXPECT_FALSE(threshold.Observe(100, 0));
  EXPECT_TRUE(threshold.Observe(101, 0));
  EXPECT_FALSE(threshold.Observe(500, 0));
  EXPECT_FALSE(threshold.Observe(100, 0));
  EXPECT_TRUE(threshold.Observe(101, 0));
}

TEST(Threshold, AgreesWithASimpleModelWhenSamplesArriveLate) {
  for (unsigned seed = 0; seed < 200; ++seed) {
    std::mt19937 random(seed);
    Threshold threshold;
    threshold.SetLimit(5);
    std::vector<Bytes> in_order = {0};
    GcEpoch newest = 0;
    std::uint64_t crossings = 0;
    for (int step = 0; step < 300; ++step) {
      const auto used = static_cast<Bytes>(random() % 11);
      const bool late = newest > 0 && random() % 4 == 0;
      if (!late) {
        newest += random() % 3;
        in_order.push_back(used);
      }
      crossings += threshold.Observe(used, late ? random() % newest : newest) ? 1 : 0;
    }

    std::uint64_t rises = 0;
    for (std::size_t i = 1; i < in_order.size(); ++i) rises += in_order[i - 1] <= 5 && in_order[i] > 5 ? 1 : 0;
    ASSERT_EQ(crossings, rises) << "seed " << seed;
    ASSERT_EQ(threshold.exceeded(), in_order.back() > 5) << "seed " << seed;
  }
}

TEST(Threshold, CountsEachSpikeOnceWhileASamplerRacesThePauses) {
  constexpr int kSpikes = 100'000;
  Threshold threshold;
  threshold.SetLimit(5);
  std::atomic<GcEpoch> epoch = 0;
  std::atomic<Bytes> used = 0;
  std::atomic<int> crossings = 0;
  std::jthread sampler([&](const std::stop_token& stop) {
    while (!stop.stop_requested()) {
      const GcEpoch before = epoch;
      crossings += threshold.Observe(used, before) ? 1 : 0;
    }
  });
  for (int spike = 0; spike < kSpikes; ++spike) {
    used = 10;
    crossings += threshold.Observe(used, ++epoch) ? 1 : 0;
    crossings += threshold.Observe(0, epoch + 1) ? 1 : 0;
    used = 0;
    ++epoch;
  }
  sampler.request_stop();
  sampler.join();
  EXPECT_EQ(crossings, kSpikes);
}

}  // namespace
}  // namespace jvm_exporter
