#include "metrics/incidents/event_ring.h"

#include <gtest/gtest.h>

#include <deque>
#include <random>
#include <thread>
#include <utility>

namespace jvm_exporter {
namespace {

struct Entry {
  std::uint64_t sequence = 0, used = 0, inverse = ~used;
};

TEST(EventRing, AgreesWithASimpleModel) {
  for (unsigned seed = 0; seed < 100; ++seed) {
    std::mt19937 random(seed);
    const std::size_t capacity = 1 + random() % 16;
    EventRing<Entry> ring(capacity);
    std::deque<std::pair<std::uint64_t, std::uint64_t>> model;
    for (std::uint64_t sequence = 1; sequence <= 60; ++sequence) {
      const std::uint64_t number = random();
      ring.Push({sequence, number});
      model.emplace_back(sequence, number);
      if (model.size() > capacity) model.pop_front();

      decltype(model) read;
      for (const Entry& entry : ring.Read()) read.emplace_back(entry.sequence, entry.used);
      ASSERT_EQ(read, model) << "seed " << seed;
    }
  }
}

TEST(EventRing, GivesWholeEventsInOrderWhileTwoThreadsWrite) {
  EventRing<Entry> ring(8);
  std::atomic<std::uint64_t> sequence = 0;
  std::atomic<int> writing = 2;
  const auto write = [&] {
    for (std::uint64_t number = 0; number < 50'000; ++number) ring.Push({++sequence, number});
    --writing;
  };
  const std::jthread one(write);
  const std::jthread other(write);
  while (writing > 0) {
    std::uint64_t last = 0;
    for (const Entry& event : ring.Read()) {
      ASSERT_GT(event.sequence, std::exchange(last, event.sequence));
      ASSERT_EQ(event.used, ~event.inverse);
    }
  }
  ring.Push({++sequence});
  EXPECT_EQ(ring.Read().back().sequence, 100'001);
}

}  // namespace
}  // namespace jvm_exporter
