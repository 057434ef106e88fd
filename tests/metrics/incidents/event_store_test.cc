#include "metrics/incidents/event_store.h"

#include <gmock/gmock.h>

#include <thread>

#include "tests/support/scrape.h"

namespace jvm_exporter {
namespace {

using namespace std::chrono_literals;

Event Crossing(const char* threshold, std::chrono::seconds at) {
  return {.time = WallTime(at), .what = CrossingEvent{threshold, "old", "usage"}};
}

std::int64_t CountOf(const EventStore& store, std::string_view type) {
  std::int64_t count = 0;
  for (const Event& event : store.Read()) count += event.type() == type ? event.count : 0;
  return count;
}

TEST(EventStore, KeepsAnIncidentThroughCollectionsAndAStormOfAnotherType) {
  EventStore store(64);
  store.Push(Crossing("a", 7s));
  for (int i = 0; i < 1'000; ++i) {
    store.PushCollection({.gc = "gc"});
    store.Push({.time = WallTime(i * 1h), .what = StallEvent{2s}});
  }
  const std::vector<Event> events = store.Read();
  EXPECT_EQ(events.at(0).type(), "crossing");
  EXPECT_TRUE(std::ranges::is_sorted(events, {}, &Event::sequence));
  EXPECT_EQ(test::Scrape(store).Value("jvm_incident_last_timestamp_seconds", {{"type", "crossing"}}), 7);
  EXPECT_FALSE(test::Scrape(store).Has("jvm_incident_last_timestamp_seconds", {{"type", "deadlock"}}));
}

TEST(EventStore, OfAPolledJvmKeepsTheLatestCollectionsInOrderWithCrossings) {
  EventStore store(64, Watched::kByPolling);
  for (int i = 0; i < 100; ++i) store.PushCollection({.time = WallTime(i * 1s), .gc = "old", .heap_after = i});
  store.Push(Crossing("a", 100s));
  store.PushCollection({.time = WallTime(101s), .gc = "young"});
  const std::vector<Event> events = store.Read();
  ASSERT_EQ(events.size(), 65);
  EXPECT_EQ(events[0].sequence, 38);
  EXPECT_EQ(events[0].time, WallTime(37s));
  const auto& oldest = std::get<CollectionEvent>(events[0].what);
  EXPECT_EQ(oldest.gc.view(), "old");
  EXPECT_EQ(oldest.heap_after, 37);
  EXPECT_FALSE(oldest.pause || oldest.cause || oldest.heap_before);
  EXPECT_EQ(events[63].type(), "crossing");
  EXPECT_EQ(std::get<CollectionEvent>(events[64].what).heap_after, std::nullopt);
}

TEST(EventStore, MergesAStormIntoAnEntryThatKeepsItsSequence) {
  EventStore store(512);
  for (int i = 0; i < 1'000; ++i) store.Push(Crossing("a", i * 1s));
  store.Push(Crossing("b", 1'000s));
  store.Push(Crossing("a", 1'001s));
  store.Push(Crossing("a", 2'000s));
  const std::vector<Event> events = store.Read();
  ASSERT_EQ(events.size(), 7);
  EXPECT_EQ(events[4].sequence, 5);
  EXPECT_EQ(events[4].count, 997);
  EXPECT_EQ(events[4].time, WallTime(4s));
  EXPECT_EQ(events[4].last_time, WallTime(1'001s));
}

TEST(EventStore, LosesNoneOfWhatThreadsPushAtOnce) {
  EventStore store(4'096);
  const auto push = [&] {
    for (int i = 0; i < 1'000; ++i) store.Push({.what = OutOfMemoryEvent{"heap"}});
  };
  std::jthread one(push);
  std::jthread(push).join();
  one.join();
  EXPECT_EQ(CountOf(store, "out_of_memory"), 2'000);
}

}  // namespace
}  // namespace jvm_exporter
