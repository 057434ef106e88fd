#include "hooks/patterns/characters.h"

#include <optional>
#include <string>
#include <string_view>

#include "hooks/patterns/syntax.h"

namespace jvm_exporter::patterns {
namespace {

using namespace std::string_view_literals;

struct NamedSet {
  std::string_view name;
  std::u32string_view bounds;
};

/// The capital of each letter is its complement.
constexpr NamedSet kShorthands[] = {
    {"dD", U"09"},
    {"wW", U"09AZ__az"},
    {"sS", U"\t\r  "},
    {"hH", U"\t\t  \xA0\xA0\x1680\x1680\x180E\x180E\x2000\x200A\x202F\x202F\x205F\x205F\x3000\x3000"},
    {"vV", U"\n\r\x85\x85\x2028\x2029"},
};

/// Java's other properties follow the JDK's version of Unicode.
constexpr NamedSet kPosixClasses[] = {
    {"Lower", U"az"},      {"Upper", U"AZ"},     {"ASCII", U"\0\x7F"sv}, {"Alpha", U"AZaz"},
    {"Digit", U"09"},      {"Alnum", U"09AZaz"}, {"Punct", U"!/:@[`{~"}, {"Graph", U"!~"},
    {"Print", U" ~"},      {"Blank", U"\t\t  "}, {"Space", U"\t\r  "},   {"Cntrl", U"\0\x1F\x7F\x7F"sv},
    {"XDigit", U"09AFaf"},
};

constexpr std::u32string_view kControlLetters = U"aefnrtv", kControls = U"\a\x1B\f\n\r\t\v";
/// \b and \R changed their meaning in JDK 19 and 9; \N and \X came with JDK 9.
constexpr std::u32string_view kUnstableEscapes = U"bBRNX";

class Reader {
 public:
  Reader(Cursor& cursor, bool ignore_case) : cursor_(cursor), ignore_case_(ignore_case) {}

  CodePoints Character() {
    if (cursor_.Skip("[")) return Class(1);
    if (auto set = SetEscape()) return *set;
    const char32_t literal = Literal();
    return Range(literal, literal);
  }

 private:
  [[nodiscard]] CodePoints Range(char32_t first, char32_t last) const {
    return ignore_case_ ? CodePoints(first, last).InBothCases() : CodePoints(first, last);
  }

  std::optional<CodePoints> SetEscape() {
    if (cursor_.Skip("\\p")) return Property();
    if (cursor_.Skip("\\P")) return ~Property();
    for (const auto& [letters, bounds] : kShorthands) {
      if (cursor_.Skip(std::string{'\\', letters[0]})) return CodePoints(bounds);
      if (cursor_.Skip(std::string{'\\', letters[1]})) return ~CodePoints(bounds);
    }
    return std::nullopt;
  }

  CodePoints Property() {
    const bool braced = cursor_.Skip("{");
    const std::string word = cursor_.TakeWord();
    for (const auto& [name, bounds] : kPosixClasses) {
      if (!braced || name != word || !cursor_.Skip("}")) continue;
      CodePoints set(bounds);
      // JDK 8 ignores the flag here, and later ones do not.
      if (ignore_case_ && set.InBothCases() != set) Refuse("\\p{" + word + "} under (?i)");
      return set;
    }
    Refuse("the property \\p{" + (braced ? word : word.substr(0, 1)) + "}");
  }

  char32_t Literal() {
    const char32_t c = cursor_.Skip("\\") ? Escape() : cursor_.Take();
    if (c == Cursor::kEnd) Reject("an unclosed class or escape");
    if (c >= kFirstSurrogate && c <= kLastSurrogate) Refuse("half of a surrogate pair");
    return c;
  }

  char32_t Escape() {
    const char32_t c = cursor_.Take();
    if (!IsLetter(c) && !IsDigit(c)) return c;
    if (const auto index = kControlLetters.find(c); index != std::u32string_view::npos) return kControls[index];
    const std::string name{'\\', static_cast<char>(c)};
    if (kUnstableEscapes.find(c) != std::u32string_view::npos) Refuse(name + ", whose meaning depends on the JDK");

    std::optional<char32_t> value;
    if (c == '0') value = cursor_.TakeNumber(8, 1, cursor_.PeekDigit(4) ? 3 : 2);
    if (c == 'x') value = Hexadecimal();
    if (c == 'u') value = Utf16();
    if (c == 'c') {
      if (cursor_.Peek() == '\\' || cursor_.Peek() > kLastAscii) Refuse("\\c before a backslash or outside ASCII");
      value = cursor_.Take() ^ U'@';
    }
    if (!value || *value > kLastCodePoint) Reject("an illegal escape " + name);
    return *value;
  }

  std::optional<char32_t> Hexadecimal() {
    if (!cursor_.Skip("{")) return cursor_.TakeNumber(16, 2, 2);
    const auto value = cursor_.TakeNumber(16, 1);
    return cursor_.Skip("}") ? value : std::nullopt;
  }

  std::optional<char32_t> Utf16() {
    const auto high = cursor_.TakeNumber(16, 4, 4);
    if (!high || *high < kFirstSurrogate || *high >= kFirstLowSurrogate || !cursor_.Skip("\\u")) return high;
    const auto low = cursor_.TakeNumber(16, 4, 4);
    if (!low || *low < kFirstLowSurrogate || *low > kLastSurrogate) return high;
    return 0x10000 + ((*high - kFirstSurrogate) << 10) + (*low - kFirstLowSurrogate);
  }

  CodePoints RangeOrSetEscape() {
    // At either end of a range, \v is the vertical tab alone.
    const bool tab = cursor_.Peek(1) == 'v' && cursor_.Peek(2) == '-';
    if (auto set = tab ? std::nullopt : SetEscape()) return *set;
    const char32_t first = Literal();
    if (cursor_.Peek(1) == '[' || cursor_.Peek(1) == ']' || !cursor_.Skip("-")) return Range(first, first);
    const char32_t last = Literal();
    if (last < first) Reject("a range that runs backwards");
    return Range(first, last);
  }

  /// The union of what lies between the brackets and the `&&` of a class.
  struct Operand {
    CodePoints set;
    bool has_classes = false, has_others = false;
  };

  Operand ClassOperand(int depth, bool first) {
    Operand operand;
    // A class cannot be empty, so a bracket at its start is a literal.
    for (; (first || cursor_.Peek() != ']') && (cursor_.Peek() != '&' || cursor_.Peek(1) != '&'); first = false) {
      const bool nested = cursor_.Skip("[");
      operand.set |= nested ? Class(depth + 1) : RangeOrSetEscape();
      (nested ? operand.has_classes : operand.has_others) = true;
    }
    if (!operand.has_classes && !operand.has_others) Refuse("&& with nothing on one side");
    return operand;
  }

  CodePoints Class(int depth) {
    if (depth > kMaxDepth) Refuse("classes nested more than " + std::to_string(kMaxDepth) + " deep");
    const bool negated = cursor_.Skip("^");
    Operand all = ClassOperand(depth, true);
    while (cursor_.Skip("&&")) {
      if (cursor_.Peek() == '&') Refuse("&&& in a class");
      const Operand right = ClassOperand(depth, false);
      // JDKs disagree on which of them count.
      if (right.has_classes && right.has_others) Refuse("both classes and characters after &&");
      all = {.set = all.set & right.set, .has_classes = true};
    }
    cursor_.Take();
    // JDK 9 changed how far the negation reaches.
    if (negated && all.has_classes) Refuse("a class or && inside [^...]");
    return negated ? ~all.set : all.set;
  }

  Cursor& cursor_;
  bool ignore_case_;
};

}  // namespace

CodePoints ParseCharacter(Cursor& cursor, bool ignore_case) { return Reader(cursor, ignore_case).Character(); }

}  // namespace jvm_exporter::patterns
