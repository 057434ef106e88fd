#include "metrics/incidents/event_ring.h"

#include <gtest/gtest.h>

#include <deque>
#include <random>
#include <thread>
#include <utility>

namespace jvm_exporter {
namespace {

Event Numbered(Bytes number) { return {.what = CrossingEvent{.used = number, .limit = -number}}; }

TEST(EventRing, AgreesWithASimpleModel) {
  for (unsigned seed = 0; seed < 100; ++seed) {
    std::mt19937 random(seed);
    const std::size_t capacity = 1 + random() % 16;
    EventRing ring(capacity);
    std::deque<std::pair<std::uint64_t, Bytes>> model;
    for (std::uint64_t sequence = 1; sequence <= 60; ++sequence) {
      const auto number = static_cast<Bytes>(random());
      ring.Push(Numbered(number));
      model.emplace_back(sequence, number);
      if (model.size() > capacity) model.pop_front();

      decltype(model) read;
      for (const Event& event : ring.Read())
        read.emplace_back(event.sequence, std::get<CrossingEvent>(event.what).used);
      ASSERT_EQ(read, model) << "seed " << seed;
    }
  }
}

TEST(EventRing, GivesWholeEventsInOrderWhileTwoThreadsWrite) {
  EventRing ring(8);
  std::atomic<int> writing = 2;
  const auto write = [&] {
    for (Bytes number = 0; number < 50'000; ++number) ring.Push(Numbered(number));
    --writing;
  };
  const std::jthread one(write);
  const std::jthread other(write);
  while (writing > 0) {
    std::uint64_t last = 0;
    for (const Event& event : ring.Read()) {
      ASSERT_GT(event.sequence, std::exchange(last, event.sequence));
      ASSERT_EQ(std::get<CrossingEvent>(event.what).used, -std::get<CrossingEvent>(event.what).limit);
    }
  }
  ring.Push(Numbered(1));
  EXPECT_EQ(ring.Read().back().sequence, 100'001);
}

}  // namespace
}  // namespace jvm_exporter
