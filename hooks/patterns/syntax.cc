#include "hooks/patterns/syntax.h"

#include <set>
#include <utility>

#include "hooks/patterns/characters.h"
#include "hooks/patterns/cursor.h"

namespace jvm_exporter::patterns {
namespace {

using Kind = Node::Kind;

struct Flags {
  bool ignore_case = false, dot_all = false, multiline = false, unix_lines = false;
};

constexpr std::pair<char32_t, bool Flags::*> kFlags[] = {
    {'i', &Flags::ignore_case}, {'s', &Flags::dot_all}, {'m', &Flags::multiline}, {'d', &Flags::unix_lines}};

struct Opening {
  std::string_view text;
  Kind kind;
  bool negated = false;
};

constexpr Opening kOpenings[] = {
    {"?>", Kind::kAtomic},      {"?=", Kind::kLookahead},         {"?!", Kind::kLookahead, true},
    {"?<=", Kind::kLookbehind}, {"?<!", Kind::kLookbehind, true},
};

struct AnchorSyntax {
  std::string_view text;
  /// With no flag, with (?d), with (?m), and with both.
  Anchor meanings[2][2];
};

using enum Anchor;
constexpr AnchorSyntax kAnchors[] = {
    {"^", {{kStart, kStart}, {kLineStart, kUnixLineStart}}},
    {"$", {{kLastLineEnd, kLastUnixLineEnd}, {kLineEnd, kUnixLineEnd}}},
    {"\\A", {{kStart, kStart}, {kStart, kStart}}},
    {"\\G", {{kStart, kStart}, {kStart, kStart}}},
    {"\\Z", {{kLastLineEnd, kLastUnixLineEnd}, {kLastLineEnd, kLastUnixLineEnd}}},
    {"\\z", {{kEnd, kEnd}, {kEnd, kEnd}}},
};

class Parser {
 public:
  explicit Parser(std::string_view regex) : cursor_(regex) {}

  Syntax Whole() && {
    syntax_.root = Alternation();
    if (cursor_.Peek() != Cursor::kEnd) Reject("an unmatched )");
    return std::move(syntax_);
  }

 private:
  Node Alternation() {
    Node node{.kind = Kind::kAlternation};
    do {
      node.children.push_back(Sequence());
    } while (cursor_.Skip("|"));
    return std::move(node.children.size() == 1 ? node.children.front() : node);
  }

  Node Sequence() {
    Node node;
    while (cursor_.Peek() != '|' && cursor_.Peek() != ')' && cursor_.Peek() != Cursor::kEnd) {
      if (auto atom = cursor_.Skip("(") ? Group() : Atom()) node.children.push_back(Repeated(std::move(*atom)));
    }
    return node;
  }

  Node Atom() {
    const char32_t c = cursor_.Peek();
    if (c == '*' || c == '+' || c == '?') Reject(std::string("a dangling ") + static_cast<char>(c));
    if (c == '{') Refuse("a { with nothing to repeat");
    for (const auto& [text, meanings] : kAnchors) {
      if (cursor_.Skip(text)) return {.kind = Kind::kAnchor, .anchor = meanings[flags_.multiline][flags_.unix_lines]};
    }
    if (cursor_.Skip(".")) {
      const CodePoints terminators(flags_.unix_lines ? U"\n\n" : U"\n\n\r\r\x85\x85\x2028\x2029");
      return {.kind = Kind::kSet, .set = flags_.dot_all ? ~CodePoints() : ~terminators};
    }
    if (cursor_.Skip("\\k<")) {
      const auto named = syntax_.names.find(GroupName());
      if (named == syntax_.names.end()) Reject("a backreference to an unknown name");
      return Backreference(named->second);
    }
    if (c == '\\' && IsDigit(cursor_.Peek(1)) && cursor_.Peek(1) != '0') return Backreference(GroupNumber());
    return {.kind = Kind::kSet, .set = ParseCharacter(cursor_, flags_.ignore_case)};
  }

  /// A further digit belongs to the number only if that many groups have begun.
  std::size_t GroupNumber() {
    cursor_.Take();
    std::size_t number = cursor_.Take() - '0';
    while (cursor_.PeekDigit(10) && number * 10 + *cursor_.PeekDigit(10) <= syntax_.group_count) {
      number = number * 10 + (cursor_.Take() - '0');
    }
    return number;
  }

  std::string GroupName() {
    const bool begins_well = IsLetter(cursor_.Peek());
    std::string name = cursor_.TakeWord();
    if (!begins_well || !cursor_.Skip(">")) Reject("a group name that is not a letter and then letters or digits");
    return name;
  }

  [[nodiscard]] Node Backreference(std::size_t group) const {
    if (!closed_.contains(group)) Refuse("a backreference to a group that has not ended");
    if (flags_.ignore_case) Refuse("a backreference under (?i)");
    return {.kind = Kind::kBackreference, .group = group};
  }

  /// Nothing for `(?flags)`, which hold to the end of the group around them.
  std::optional<Node> Group() {
    const Flags outer = flags_;
    Node node = GroupOpening();
    if (node.kind == Kind::kSequence) {
      SetFlags();
      if (cursor_.Skip(")")) return std::nullopt;
      if (!cursor_.Skip(":")) Reject("an unknown flag or kind of group");
    }
    if (++depth_ > kMaxDepth) Refuse("groups nested more than " + std::to_string(kMaxDepth) + " deep");
    node.children.push_back(Alternation());
    --depth_;
    if (!cursor_.Skip(")")) Reject("an unclosed group");
    flags_ = outer;
    if (node.kind == Kind::kCapture) closed_.insert(node.group);
    return std::move(node.kind == Kind::kSequence ? node.children.front() : node);
  }

  Node GroupOpening() {
    for (const auto& [text, kind, negated] : kOpenings) {
      if (cursor_.Skip(text)) return {.kind = kind, .negated = negated};
    }
    if (cursor_.Skip("?<")) {
      if (!syntax_.names.emplace(GroupName(), syntax_.group_count + 1).second) Reject("two groups of one name");
    } else if (cursor_.Skip("?")) {
      return {};
    }
    return {.kind = Kind::kCapture, .group = ++syntax_.group_count};
  }

  void SetFlags() {
    for (bool on = true;; cursor_.Take()) {
      if (on && cursor_.Skip("-")) on = false;
      const char32_t c = cursor_.Peek();
      if (c == 'u' || c == 'U' || c == 'x' || c == 'c') Refuse(std::string("the flag (?") + static_cast<char>(c) + ")");
      const auto* flag = std::ranges::find(kFlags, c, [](const auto& entry) { return entry.first; });
      if (flag == std::end(kFlags)) return;
      flags_.*flag->second = on;
    }
  }

  Node Repeated(Node atom) {
    Node node{.kind = Kind::kRepeat, .loops = true, .max = kUnbounded};
    if (cursor_.Skip("?")) {
      node.loops = false;
      node.max = 1;
    } else if (cursor_.Skip("+")) {
      node.min = 1;
    } else if (cursor_.Skip("{")) {
      Counts(node);
    } else if (!cursor_.Skip("*")) {
      return atom;
    }
    if (cursor_.Skip("?")) {
      node.greed = Node::Greed::kLazy;
    } else if (cursor_.Skip("+")) {
      node.greed = Node::Greed::kPossessive;
    }
    node.children.push_back(std::move(atom));
    return node;
  }

  void Counts(Node& repeat) {
    const auto min = cursor_.TakeNumber(10, 1);
    const auto max = cursor_.Skip(",") ? cursor_.TakeNumber(10, 1) : min;
    if (!min || !cursor_.Skip("}") || (max && *max < *min)) Reject("an illegal count in {}");
    repeat.min = *min;
    if (max) repeat.max = *max;
  }

  Cursor cursor_;
  Syntax syntax_;
  Flags flags_;
  int depth_ = 0;
  std::set<std::size_t> closed_;
};

}  // namespace

Syntax Parse(std::string_view regex) { return Parser(regex).Whole(); }

}  // namespace jvm_exporter::patterns
