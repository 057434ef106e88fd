#include "hooks/patterns/triage.h"

#include <gmock/gmock.h>

#include <array>
#include <random>
#include <string>

namespace jvm_exporter::test {
namespace {

using enum Verdict;
using testing::ElementsAre;

std::vector<Verdict> Judge(Triage& triage, std::string_view head, Tail tail) {
  const auto verdicts = triage.Judge(head, tail);
  return {verdicts.begin(), verdicts.end()};
}

TEST(Triage, ClaimsAsMuchAsRealRulesNeed) {
  constexpr const char* kHead = "kafka.server<type=Topics, name=BytesInPerSec, topic=é1><>Count: ";
  const struct {
    const char* pattern;
    Verdict nothing, primitive, text;
  } cases[] = {
      {R"(kafka.(\w+)<type=(.+), name=(.+)PerSec\w*, topic=(.+)><>Count)", kFixed, kFixed, kDepends},
      {R"(kafka.(\w+)<type=(.+), name=(.+)PerSec\w*><>Count)", kNever, kNever, kNever},
      {R"(kafka.(\w+)<(.+)><>Value)", kNever, kNever, kNever},
      {R"(^kafka.+<>(\w+).*)", kFixed, kFixed, kByShape},
      {R"(^server<)", kNever, kNever, kNever},
      {R"(<>(\w+): )", kFixed, kFixed, kByShape},
      {R"(<>(\w+): (\d+))", kNever, kByShape, kByShape},
      {R"(<>(.+))", kFixed, kByShape, kByShape},
      {R"(<>Count: [1-9])", kNever, kDepends, kDepends},
      {R"(<>Count: UP)", kNever, kNever, kByShape},
      {R"(cassandra<type=((?!Table)\S*)><>Count)", kNever, kNever, kNever},
      {R"(server<type=((?!Table)\S*), .*><>Count)", kFixed, kFixed, kByShape},
      {R"(<(?!.*0))", kFixed, kDepends, kDepends},
      {R"(<>\w++)", kFixed, kDepends, kDepends},
  };
  for (const auto& [text, nothing, primitive, any_text] : cases) {
    const Pattern pattern(text);
    Triage triage(std::array{&pattern});
    EXPECT_THAT(Judge(triage, kHead, Tail::kNothing), ElementsAre(nothing)) << text;
    EXPECT_THAT(Judge(triage, kHead, Tail::kPrimitive), ElementsAre(primitive)) << text;
    EXPECT_THAT(Judge(triage, kHead, Tail::kText), ElementsAre(testing::Le(any_text))) << text;
  }
}

TEST(Triage, JudgesEachPatternOnItsOwn) {
  const Pattern a("a<"), b("b<");
  Triage triage(std::array<const Pattern*, 3>{&a, nullptr, &b});
  EXPECT_THAT(Judge(triage, "a<>", Tail::kPrimitive), ElementsAre(kFixed, kFixed, kNever));
  EXPECT_THAT(Judge(triage, "b<>", Tail::kPrimitive), ElementsAre(kNever, kFixed, kFixed));
  EXPECT_THAT(Judge(triage, "", Tail::kText), ElementsAre(kNever, kFixed, kNever));
}

TEST(Triage, TakesAFileWithNoRules) {
  Triage triage({});
  EXPECT_THAT(Judge(triage, "a<>", Tail::kText), testing::IsEmpty());
}

std::string Coins(std::mt19937& random, std::size_t count) {
  std::string coins(count, 'a');
  for (char& coin : coins) coin = "ab"[random() % 2];
  return coins;
}

// Its DFA has 2^30 states, so nearly every byte makes a new one, and they are forgotten several times.
TEST(Triage, StaysRightWhenItForgetsItsStates) {
  const Pattern pattern("a[ab]{29}<");
  Triage triage(std::array{&pattern});
  std::mt19937 random(1);  // NOLINT(bugprone-random-generator-seed)
  for (int i = 0; i < 800; ++i) {
    const std::string head = Coins(random, 100) + "<";
    ASSERT_THAT(Judge(triage, head, Tail::kPrimitive), ElementsAre(head[70] == 'a' ? kFixed : kNever));
  }
}

TEST(Triage, IsInDoubtWhereAHeadTakesTooMuchWork) {
  const Pattern pattern("a[ab]{2000}<");
  Triage triage(std::array<const Pattern*, 2>{&pattern, nullptr});
  std::mt19937 random(1);  // NOLINT(bugprone-random-generator-seed)
  EXPECT_THAT(Judge(triage, Coins(random, 10'000), Tail::kPrimitive), ElementsAre(kDepends, kFixed));
  EXPECT_THAT(Judge(triage, "ab", Tail::kPrimitive), ElementsAre(kNever, kFixed));
}

}  // namespace
}  // namespace jvm_exporter::test
