#include <gmock/gmock.h>

#include <deque>
#include <map>
#include <stdexcept>
#include <string>
#include <vector>

#include "hooks/patterns/triage.h"
#include "tests/hooks/patterns/claims.h"
#include "tests/hooks/patterns/generator.h"

namespace jvm_exporter::test {
namespace {

struct RuleFile {
  explicit RuleFile(PatternGenerator& generator) {
    while (patterns.size() < 10) {
      const std::string text = generator.NextPattern();
      try {
        pointers.push_back(&patterns.emplace_back(text));
        texts.push_back(text);
      } catch (const std::invalid_argument&) {
        continue;
      }
    }
  }

  std::vector<std::string> texts;
  std::deque<Pattern> patterns;
  std::vector<const Pattern*> pointers;
};

TEST(Triage, ClaimsNothingThatMatchingRefutes) {
  PatternGenerator generator;
  std::map<Verdict, int> seen;
  for (int round = 0; round < 100; ++round) {
    const RuleFile file(generator);
    Triage triage(file.pointers);
    for (int heads = 0; heads < 8; ++heads) {
      const std::string head = generator.NextSubject();
      for (const Tail tail : {Tail::kNothing, Tail::kPrimitive, Tail::kText}) {
        std::vector<std::string> tails(tail == Tail::kNothing ? 1 : 8);
        for (std::string& text : tails) text = AsTail(generator.NextSubject(), tail);
        const auto verdicts = triage.Judge(head, tail);
        for (std::size_t i = 0; i < file.patterns.size(); ++i) {
          if (tail == Tail::kPrimitive) ++seen[verdicts[i]];
          ASSERT_EQ(Refutation(file.patterns[i], head, verdicts[i], tails), std::nullopt)
              << file.texts[i] << " after " << testing::PrintToString(head) << ": verdict "
              << static_cast<int>(verdicts[i]) << " for tail " << static_cast<int>(tail);
        }
      }
    }
  }
  EXPECT_THAT(seen, testing::AllOf(testing::SizeIs(4), testing::Each(testing::Pair(testing::_, testing::Gt(100)))));
}

}  // namespace
}  // namespace jvm_exporter::test
