#include "hooks/management/sources.h"

#include <gmock/gmock.h>

#include <stdexcept>

#include "hooks/management/thread_grouping.h"
#include "hooks/management/wait_graph.h"
#include "hooks/process/allow_list.h"

namespace jvm_exporter {
namespace {

using testing::ElementsAre;
using testing::IsEmpty;
using testing::Key;

TEST(StuckWaits, AreThoseInACycleAndThoseBehindIt) {
  const WaitGraph graph = {{1, {2}}, {2, {3}}, {3, {1}}, {4, {1}}, {5, {4}}, {6, {7}}, {7, {8}}, {9, {10}}, {10, {9}}};
  EXPECT_THAT(StuckWaits(graph), ElementsAre(Key(1), Key(2), Key(3), Key(4), Key(5), Key(9), Key(10)));
}

TEST(StuckWaits, LeaveOutThoseBehindAThreadThatHasJustGotItsLock) {
  EXPECT_THAT(StuckWaits({{1, {1}}, {2, {1}}, {3, {-1}}}), IsEmpty());
}

TEST(StuckWaits, FollowALongChainToItsEnd) {
  WaitGraph graph;
  for (int thread = 0; thread < 20000; ++thread) graph[thread].owner = thread + 1;
  EXPECT_THAT(StuckWaits(graph), IsEmpty());
  graph[20000].owner = 0;
  EXPECT_EQ(StuckWaits(graph).size(), graph.size());
}

TEST(ThreadGrouping, RemovesNumbers) {
  ThreadGrouping grouping({}, 50);
  EXPECT_EQ(grouping.GroupOf("pool-1-thread-12"), "pool-thread");
  EXPECT_EQ(grouping.GroupOf("http-nio-8080-exec-3"), "http-nio-exec");
  EXPECT_EQ(grouping.GroupOf("qtp1234-56"), "qtp");
  EXPECT_EQ(grouping.GroupOf("RMI TCP Connection(4)-10.0.0.7"), "RMI TCP Connection()");
  EXPECT_EQ(grouping.GroupOf("7-reader"), "reader");
  EXPECT_EQ(grouping.GroupOf("Signal Dispatcher"), "Signal Dispatcher");
  EXPECT_EQ(grouping.GroupOf("42"), "other");
  EXPECT_EQ(grouping.GroupOf(""), "other");
}

TEST(ThreadGrouping, KeepsTheFirstGroupsAndAllPatternsPastTheCap) {
  ThreadGrouping grouping({"http-*-exec-*", "http-*"}, 1);
  EXPECT_EQ(grouping.GroupOf("a-1"), "a");
  EXPECT_EQ(grouping.GroupOf("b-1"), "other");
  EXPECT_EQ(grouping.GroupOf("a-2"), "a");
  EXPECT_EQ(grouping.GroupOf("http-nio-exec-1"), "http-*-exec-*");
  EXPECT_EQ(grouping.GroupOf("http-nio-poller"), "http-*");
}

TEST(ThreadGrouping, CutsALongNameToValidText) {
  const std::string start(99, 'x');
  EXPECT_EQ(ThreadGrouping({}, 1).GroupOf(start + "€ and more"), start + "\uFFFD");
}

TEST(ThreadGrouping, RefusesRegularExpressions) {
  EXPECT_NO_THROW(CheckThreadPattern("com.example.* [0-9]"));
  for (const char* pattern : {"", "^pool", "pool-\\d", "pool.+"}) {
    EXPECT_THROW(CheckThreadPattern(pattern), std::invalid_argument) << pattern;
  }
}

TEST(AllowList, TakesOnlyWholeNames) {
  EXPECT_NO_THROW(AllowedNames().check_item("user.timezone"));
  for (const char* name : {"", "*", "AWS_*", "$HOME", "-Dapp.mode", "A=b", "A B", "A,B"}) {
    EXPECT_THROW(AllowedNames().check_item(name), std::invalid_argument) << name;
  }
}

}  // namespace
}  // namespace jvm_exporter
