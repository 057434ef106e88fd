#include "hooks/patterns/pattern.h"

#include <gmock/gmock.h>

#include <stdexcept>
#include <string>
#include <utility>

namespace jvm_exporter::test {
namespace {

using testing::HasSubstr;
using testing::ThrowsMessage;

/// "no", "gave up", or "yes" and each group's text in brackets.
std::string Result(const std::string& pattern, const std::string& subject) {
  Groups groups;
  const Pattern::Outcome outcome = Pattern(pattern).Match(subject, groups);
  if (outcome != Pattern::Outcome::kMatch) return outcome == Pattern::Outcome::kNoMatch ? "no" : "gave up";
  std::string result = "yes";
  for (std::size_t i = 1; i < groups.size(); ++i) {
    result += '[' + subject.substr(groups[i].begin, groups[i].end - groups[i].begin) + ']';
  }
  return result;
}

std::string Times(std::size_t count, const std::string& text) {
  std::string all;
  while (count-- > 0) all += text;
  return all;
}

TEST(Pattern, MeansWhatItMeansInJava) {
  const struct {
    const char *pattern, *subject, *result;
  } cases[] = {
      {R"(kafka.(\w+)<type=(.+), name=(.+)PerSec\w*><>Count)", "kafka.server<type=T, name=InPerSec><>Count: 1",
       "yes[server][T][In]"},
      {"(.+)<", "abc<", "yes[c]"},
      {"^(.+)<", "abc<", "yes[abc]"},
      {"", "", "yes"},
      {"a", "a\n", "no"},
      {"a", "\u2028a", "no"},
      {"a(?s).", "a\n", "yes"},
      {"a$\\s", "a\r", "yes"},
      {"\\r$\\n", "\r\n", "no"},
      {"a)|(b", "bc", "yes[b]"},
      {"a)|(b", "cb", "no"},
      {"(a)|(b)", "b", "yes[][b]"},
      {"^([a-z&&[^b]]+)", "acb", "yes[ac]"},
      {"^([a[b]]+)", "ab]", "yes[ab]"},
      {"^([[:alpha:]]+)", "a:b", "yes[a:]"},
      {R"(^([\w-.]+))", "a-.,", "yes[a-.]"},
      {R"(\0101\u0042\x43\x{44}\cI)", "ABCD\t", "yes"},
      {R"(^(\uD83D\uDE00)(.))", "😀é", "yes[😀][é]"},
      {R"(^(\Q.*\E+))", ".**", "yes[.**]"},
      {R"(^(\p{Alpha}+)(\h)(\W))", "ab\u00a0é", "yes[ab][\u00a0][é]"},
      {"(?i)ké", "Ké", "yes"},
      {"(?i)é", "É", "no"},
      {R"(^(?<x>.)\k<x>\11)", "aaa1", "yes[a]"},
      {"(?<=a|bc)(.)(?!z)", "bcdaez", "yes[d]"},
      {"^a++a", "aaa", "no"},
      {"^(?>.+b*)<", "é<a", "no"},
      {"^(.+),(.*),", "a,b,c,d", "yes[a,b][c]"},
      {"^(?:a|ab){2}+", "aba", "no"},
      {"^(a+?)(a{1,2})", "aaaa", "yes[a][aa]"},
  };
  for (const auto& [pattern, subject, result] : cases) EXPECT_EQ(Result(pattern, subject), result) << pattern;
}

TEST(Pattern, KnowsItsGroups) {
  const Pattern pattern("(a)(?:b)(?<name>c)?");
  EXPECT_EQ(pattern.group_count(), 2);
  EXPECT_EQ(pattern.GroupNamed("name"), 2);
  EXPECT_EQ(pattern.GroupNamed("other"), std::nullopt);
  Groups groups(7, {1, 2});
  ASSERT_EQ(pattern.Match("xabx", groups), Pattern::Outcome::kMatch);
  using testing::FieldsAre;
  EXPECT_THAT(groups, testing::ElementsAre(FieldsAre(0, 4), FieldsAre(1, 2), FieldsAre(0, 0)));
}

TEST(Pattern, NamesWhatItDoesNotTake) {
  const std::pair<std::string, const char*> cases[] = {
      {"(a", "unclosed group"},
      {"a)", "unmatched )"},
      {"[a", "unclosed class"},
      {"\\Qa", "unclosed group"},
      {"*a", "dangling *"},
      {"a{2,1}", "illegal count"},
      {"[b-a]", "backwards"},
      {"\\y", "illegal escape \\y"},
      {"(?<a>.)(?<a>.)", "two groups of one name"},
      {"\xff", "not UTF-8"},
      {"\\b", "\\b"},
      {"\\R", "\\R"},
      {"\\p{L}", "\\p{L}"},
      {"(?i)\\p{Lower}", "\\p{Lower} under (?i)"},
      {"(?x)a", "(?x)"},
      {"\\uD83D", "surrogate"},
      {"[^a[b]]", "inside [^...]"},
      {"[a&&]", "nothing on one side"},
      {"a{2}{3}", "nothing to repeat"},
      {"\\1(a)", "has not ended"},
      {"(?<=a+)", "fixed length"},
      {"(?<=.)", "in a lookbehind"},
      {"(?!(a))", "negative lookahead"},
      {"(?>(a))|b", "atomic group"},
      {"(a)++", "possessive"},
      {"(?:(a)b)*", "repeated group of fixed length"},
      {"(a?){3}", "can be empty"},
      {"(?:a{200}){200}", "written out"},
      {"a{0,99999999999}", "written out"},
      {Times(5000, "("), "nested"},
      {Times(5000, "["), "nested"},
      {Times(101, "(a)"), "capturing groups"},
      {Times(20000, "a"), "bytes"},
      {Times(5000, "\\w"), "too large"},
  };
  for (const auto& [pattern, message] : cases) {
    const std::string& text = pattern;
    EXPECT_THAT([&] { return Pattern(text); }, ThrowsMessage<std::invalid_argument>(HasSubstr(message))) << text;
  }
}

TEST(Pattern, GivesUpOnTooMuchWork) {
  EXPECT_EQ(Result("(a+)+b", Times(60, "a")), "gave up");
  EXPECT_EQ(Result("a*+b", Times(20'000, "a")), "gave up");
  EXPECT_EQ(Result("(?=a*)b", Times(20'000, "a")), "gave up");
  EXPECT_EQ(Result("(?>a*(?>b*))c", Times(20'000, "a")), "gave up");
  EXPECT_EQ(Result("^(a|b)*", Times(100'000, "a")), "gave up");
}

TEST(Pattern, GivesUpOnWhatIsNotUtf8) { EXPECT_EQ(Result("a", "a\xf0"), "gave up"); }

TEST(Pattern, DoesNotGiveUpOnALongValue) {
  for (const char* filler : {"word", "é, a="}) {
    const std::string subject = "d<type=T, name=N><>Text: " + Times(2000, filler);
    EXPECT_EQ(Result(R"((.+)<type=(.+), name=(.+)><>(\w+))", subject), "yes[d][T][N][Text]");
    EXPECT_EQ(Result(R"((\w+)<type=(.+), name=(.+)><>Count)", subject), "no");
    EXPECT_EQ(Result(R"(<(.+)=(.+), (.+)=(.+)><>(.+):)", subject), "yes[type][T][name][N][Text]");
  }
}

}  // namespace
}  // namespace jvm_exporter::test
