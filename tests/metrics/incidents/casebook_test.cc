#include "metrics/incidents/casebook.h"

#include <gmock/gmock.h>

#include "metrics/incidents/blame.h"
#include "tests/support/scrape.h"

namespace jvm_exporter::test {
namespace {

using namespace std::chrono_literals;
using testing::ElementsAre;
using testing::IsEmpty;

std::set<std::string> Shown(const Casebook& casebook) {
  return Scrape(casebook).ValuesOf("jvm_incident_suspect_info", "suspect");
}

TEST(Casebook, ShowsOnlyTheTopSuspectOfTheLatestIncidentAndForgetsThoseThatHaveGone) {
  EventStore events(32);
  Casebook casebook(events);
  const auto push = [&](int hour) {
    return events.Push({.time = WallTime(hour * 1h), .what = OutOfMemoryEvent{"heap"}});
  };
  const std::uint64_t first = push(1);
  casebook.AttachVictim(first, {"victim", "the victim"});
  EXPECT_THAT(Shown(casebook), ElementsAre("the victim"));
  casebook.Attach(first, Suspects{{"leak", "one"}, {"leak", "two"}});
  EXPECT_THAT(Shown(casebook), ElementsAre("one"));
  EXPECT_EQ(casebook.Of(first).back().kind, "victim");

  push(2);
  EXPECT_THAT(Shown(casebook), IsEmpty());
  casebook.Attach(push(3), Suspects{{"leak", "three"}});
  EXPECT_THAT(casebook.Of(first), IsEmpty());
}

TEST(Casebook, DoesNotBlameAStallThatGoesOnOnTheOneBefore) {
  EventStore events(32);
  Casebook casebook(events);
  casebook.Attach(events.Push({.what = StallEvent{2s}}), Suspects{{"holder", "before"}});
  casebook.SetOngoingStall("");
  EXPECT_THAT(Shown(casebook), IsEmpty());
  casebook.SetOngoingStall("now");
  EXPECT_THAT(Shown(casebook), ElementsAre("now"));
}

TEST(Blame, SkipsTheJdkAndNamesWhoCalledALibrary) {
  const Stack stack = {{"java.util.Arrays", "copyOf", 1},     {"com.google.gson.Gson", "toJson", 2},
                       {"com.google.gson.Other", "write", 3}, {"shop.Orders$$Lambda", "run"},
                       {"shop.Orders", "save", 41},           {"shop.Main", "main", 5}};
  EXPECT_EQ(BlameIn(stack).Text(), " at com.google.gson.Gson.toJson:2, called from shop.Orders.save:41");
  EXPECT_EQ(BlameIn(Stack{stack[0]}).Text(), " at java.util.Arrays.copyOf:1");
  EXPECT_EQ(BlameIn(Stack{}).Text(), "");
}

TEST(Casebook, ExplainsAStallFromOutsideAtOnceUnlessEvidenceIsOff) {
  EventStore events(32);
  Casebook casebook(events);
  casebook.ExplainStallsFromOutside();
  events.Push({.time = WallTime(1h), .what = StallEvent{6s, true}});
  EXPECT_THAT(Shown(casebook), ElementsAre(testing::HasSubstr("from outside")));
  casebook.Clear();
  EXPECT_THAT(Shown(casebook), IsEmpty());
}

TEST(Names, AreAsAJavaProgrammerWritesThem) {
  const std::pair<const char*, const char*> classes[] = {{"[[B", "byte[][]"},
                                                         {"[Ljava/lang/String;", "java.lang.String[]"},
                                                         {"B", "B"},
                                                         {"LLink;", "Link"},
                                                         {"Link", "Link"},
                                                         {"La/B$$Lambda$12.0x0000000800c01000;", "a.B$$Lambda"},
                                                         {"La/Hidden.0x0000000800c01000;", "a.Hidden"},
                                                         {"", ""}};
  for (const auto& [signature, name] : classes) EXPECT_EQ(JavaName(signature), name);
  const std::pair<const char*, const char*> threads[] = {
      {"http-nio-8080-exec-1", "http"}, {"Worker12", "Worker"}, {"[1] käse#2", "käse"}, {"42", "other"}, {"", "other"}};
  for (const auto& [name, word] : threads) EXPECT_EQ(LeadingWord(name), word);
}

}  // namespace
}  // namespace jvm_exporter::test
