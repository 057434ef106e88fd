#include <gtest/gtest.h>

#include <optional>
#include <sstream>
#include <stdexcept>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "hooks/patterns/pattern.h"
#include "tests/hooks/patterns/claims.h"
#include "tests/hooks/patterns/generator.h"
#include "tests/support/jdks.h"
#include "tests/support/process.h"

namespace jvm_exporter::test {
namespace {

/// What we make of patterns and subjects, and the lines that ask PatternOracle.java the same.
struct Exam {
  struct Question {
    std::string pattern, subject, our_answer;
  };

  void Ask(char letter, Question question) {
    lines += letter;
    for (const unsigned char byte : letter == 'P' ? question.pattern : question.subject) {
      for (const int digit : {byte >> 4, byte & 15}) lines += "0123456789abcdef"[digit];
    }
    lines += '\n';
    questions.push_back(std::move(question));
  }

  void Add(const std::string& text, PatternGenerator& generator) {
    std::optional<Pattern> pattern;
    try {
      pattern.emplace(text);
    } catch (const std::invalid_argument& error) {
      if (!std::string_view(error.what()).ends_with("not supported")) Ask('P', {text, "", "rejected"});
      return;
    }
    Ask('P', {text, "", "groups " + std::to_string(pattern->group_count())});
    Groups groups;
    for (int i = 0; i < 16; ++i) {
      const std::string subject = generator.NextSubject();
      if (const auto answer = Answer(*pattern, subject, groups)) Ask('S', {text, subject, *answer});
      if (!groups.empty()) ++matches;
    }
  }

  std::string lines;
  std::vector<Question> questions;
  int matches = 0;
};

using PatternsInJava = testing::TestWithParam<Runtime>;

TEST_P(PatternsInJava, HaveTheSameOutcomesAndGroups) {
  PatternGenerator generator;
  Exam exam;
  for (int i = 0; i < 4000; ++i) exam.Add(generator.NextPattern(), generator);
  EXPECT_GT(exam.matches, 5000);

  const std::string jar = BUILD_DIR "/tests/workloads.jar";
  const Finished java =
      RunCommand({GetParam().jdk.Tool("java"), "-XX:TieredStopAtLevel=1", "-cp", jar, "PatternOracle"}, exam.lines);
  ASSERT_EQ(java.status, 0) << java.err;
  std::istringstream answers(java.out);
  std::optional<std::string> last_reported;
  for (const auto& [pattern, subject, our_answer] : exam.questions) {
    std::string answer;
    ASSERT_TRUE(std::getline(answers, answer));
    if (answer == our_answer || pattern == last_reported) continue;
    last_reported = pattern;
    ADD_FAILURE() << pattern << " on " << testing::PrintToString(subject) << ": " << our_answer << ", but in Java "
                  << answer;
  }
}

INSTANTIATE_ON(PatternsInJava, Runtimes({Gc::kSerial}));

}  // namespace
}  // namespace jvm_exporter::test
