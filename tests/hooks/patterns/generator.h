#pragma once

#include <gtest/gtest.h>

#include <cstddef>
#include <initializer_list>
#include <random>
#include <string>

namespace jvm_exporter::test {

/// Draws patterns and subjects from so few characters that they often match. The same ones each time, but for another
/// --gtest_random_seed.
class PatternGenerator {
 public:
  /// Most are well formed. The rest are jumbles of syntax.
  std::string NextPattern() {
    if (OneIn(6)) return Some(8, &PatternGenerator::Fragment);
    if (OneIn(10)) return "^([" + Some(7, &PatternGenerator::ClassFragment) + "]+)";
    return (OneIn(3) ? "^" : "") + Alternatives(0) + (OneIn(10) ? "$" : "");
  }

  std::string NextSubject() {
    return Some(9, OneIn(3) ? &PatternGenerator::AnyCharacter : &PatternGenerator::Character);
  }

 private:
  bool OneIn(unsigned n) { return random_() % n == 0; }
  std::string OneOf(std::initializer_list<const char*> choices) { return choices.begin()[random_() % choices.size()]; }

  std::string Some(unsigned most, std::string (PatternGenerator::*part)()) {
    std::string text;
    for (auto count = random_() % (most + 1); count > 0; --count) text += (this->*part)();
    return text;
  }

  std::string Character() { return OneOf({"a", "a", "a", "a", "b", "b", "b", "<", "1", "1", "0", " "}); }

  std::string AnyCharacter() {
    if (OneIn(2)) return Character();
    if (OneIn(4)) return {static_cast<char>(random_() % 128)};
    return OneOf({"A",  "B",  "-",    "&",  "]",      "^",      "é",      "É",      "😀",     "😀",
                  "\n", "\r", "\r\n", "\v", "\u0085", "\u2028", "\u00a0", "\u180e", "\u212a", "\u0663"});
  }

  std::string Escape() {
    if (OneIn(2)) return '\\' + OneOf({"w", "w", "d", "d", "s", "W", "D", "S", "h", "H", "v", "V"});
    if (OneIn(3)) {
      const std::string opening = OneOf({"\\p{", "\\P{"});
      return opening + OneOf({"Lower}", "Upper}", "ASCII}", "Alpha}", "Digit}", "Alnum}", "Punct}", "Graph}", "Print}",
                              "Blank}", "Cntrl}", "XDigit}", "Space}"});
    }
    return '\\' + OneOf({"n",
                         "r",
                         "t",
                         "e",
                         "a",
                         "f",
                         ".",
                         "-",
                         "<",
                         "\\",
                         "é",
                         "0141",
                         "061",
                         "0400",
                         "x61",
                         "x{1F600}",
                         "u0041",
                         "u2028",
                         "uD83D\\uDE00",
                         "cJ",
                         "Qa.\\E",
                         "Q1]\\E",
                         "Q\\E"});
  }

  std::string ClassFragment() {
    if (OneIn(4)) return Escape();
    return OneOf({"a", "b", "1",  "A",  "a-b", "0-9", "1-a", "é",    "😀",     " -\\uffff", "-", "-",
                  "^", "&", "&&", "&&", "[",   "]",   "[a]", "[^a]", "&&[^b]", "[^\\d]",    "<"});
  }

  std::string Fragment() {
    if (OneIn(4)) return Escape();
    if (OneIn(8)) return {static_cast<char>(random_() % 128)};
    return OneOf({"a", "b", "1",  "0", "(", "(",  ")",  ")",   "(?",  "(?<", "[",    "]",
                  "{", "}", "{1", ",", "|", "*",  "+",  "?",   "^",   "$",   ".",    "-",
                  ":", "=", "!",  ">", "i", "\\", "\\", "\\Q", "\\E", "\\x", "\\k<", "\\c"});
  }

  std::string Alternatives(int depth) {
    std::string text;
    do {
      for (auto count = OneIn(12) ? 0 : 1 + random_() % (depth == 0 ? 4 : 2); count > 0; --count) text += Term(depth);
      text += '|';
    } while (OneIn(5));
    text.pop_back();
    return text;
  }

  std::string Term(int depth) {
    if (OneIn(25)) return OneOf({"^", "$", "$", "\\A", "\\G", "\\Z", "\\z"});
    if (OneIn(20)) return OneOf({"(?i)", "(?s)", "(?m)", "(?d)", "(?smd)", "(?sm)", "(?s-i)"});
    std::string text = Atom(depth);
    if (OneIn(2)) return text;
    text += OneOf({"*", "*", "+", "+", "+", "?", "?", "{2}", "{0,1}", "{1,2}", "{2,}", "{0,2}", "{1}", "{0}"});
    if (OneIn(4)) text += OneOf({"?", "?", "+"});
    return text;
  }

  std::string Atom(int depth) {
    if (depth < 3 && OneIn(3)) {
      const std::string opening =
          OneIn(4) ? OneOf({"(?=", "(?!", "(?<=", "(?<!", "(?>", "(?i:", "(?s:", "(?<n>"}) : OneOf({"(", "(", "(?:"});
      return opening + Alternatives(depth + 1) + ')';
    }
    if (OneIn(40)) return OneOf({"\\1", "\\1", "\\2", "\\11", "\\k<n>"});
    if (OneIn(10)) return "[" + Some(3, &PatternGenerator::ClassFragment) + "a]";
    if (OneIn(6)) return Escape();
    return OneIn(3) ? OneOf({".", ".", ".", "[ab]", "[^a]", "\\w", "\\d", "é", "😀"}) : Character();
  }

  std::mt19937 random_{static_cast<unsigned>(GTEST_FLAG_GET(random_seed))};
};

}  // namespace jvm_exporter::test
