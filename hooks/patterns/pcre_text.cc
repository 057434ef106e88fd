#include "hooks/patterns/pcre_text.h"

#include <algorithm>
#include <cstddef>
#include <utility>

#include "hooks/patterns/cursor.h"

namespace jvm_exporter::patterns {
namespace {

using enum Node::Kind;

/// In the order of Anchor. No line ends between \r and \n, and none starts at the end of the subject.
constexpr std::string_view kAnchors[] = {
    R"(\A)",
    R"(\z)",
    R"((?=(?:\r\n|(?<!\r)\n|%)?\z))",
    R"((?=\n?\z))",
    R"((?!\z)(?:\A|(?<=\n)|(?<=%)(?!(?<=\r)\n)))",
    R"((?!\z)(?:\A|(?<=\n)))",
    R"((?=(?<!\r)\n|%|\z))",
    R"((?=\n|\z))",
};
/// What % stands for there.
constexpr std::u32string_view kOtherTerminators = U"\r\r\x85\x85\x2028\x2029";

bool NeedsBracket(const Node& node) {
  if (node.kind == kSet) return node.set == CodePoints('<', '<');
  return (node.kind == kSequence || node.kind == kCapture) && std::ranges::any_of(node.children, NeedsBracket);
}

class Writer {
 public:
  explicit Writer(Subjects subjects)
      : possible_(subjects == Subjects::kPlain ? CodePoints(0, kLastAscii) & ~CodePoints(U"\n\n\r\r")
                                               : ~CodePoints(kFirstSurrogate, kLastSurrogate)),
        callouts_(subjects == Subjects::kAny) {}

  std::string Whole(const Node& root) && {
    Write(root);
    return std::move(text_) + "\\z";
  }

 private:
  void Write(const Node& node) {
    switch (node.kind) {
      case kSet:
        return WriteSet(node.set);
      case kAnchor:
        return WriteAnchor(node.anchor);
      case kBackreference:
        return WriteBackreference(node.group);
      case kSequence:
        return WriteSequence(node);
      case kAlternation:
        return WriteGroup("(?:", node);
      case kCapture:
        return WriteGroup("(", node.child());
      case kRepeat:
        return WriteRepeat(node);
      case kAtomic:
        return WriteAtomic("(?>", node.child());
      case kLookahead:
        return WriteAtomic(node.negated ? "(?!" : "(?=", node.child());
      case kLookbehind:
        return WriteGroup(node.negated ? "(?<!" : "(?<=", node.child());
    }
  }

  void WriteSequence(const Node& node) {
    const bool outer = bracket_ahead_;
    auto brackets = std::ranges::count_if(node.children, NeedsBracket);
    for (const Node& child : node.children) {
      if (NeedsBracket(child)) --brackets;
      bracket_ahead_ = outer || brackets > 0;
      if (bracket_ahead_ && child.kind == kRepeat && child.max == kUnbounded) WriteCallout(Callout::kNeedsBracket);
      // Others may be or hold an atomic part, where to fail early would change what it settles on.
      if (child.kind != kSequence && child.kind != kCapture && child.kind != kAlternation) bracket_ahead_ = false;
      Write(child);
    }
    bracket_ahead_ = outer;
  }

  void WriteSet(const CodePoints& set) {
    const CodePoints members = set & possible_;
    if (members == possible_) {
      text_ += '.';
    } else if (members.ranges().empty()) {
      // Unlike (?!), this has a length, as a lookbehind needs.
      text_ += "[^\\s\\S]";
    } else {
      text_ += '[';
      for (const auto [first, last] : members.ranges()) {
        text_ += HexEscape(first);
        if (last != first) text_ += '-' + HexEscape(last);
      }
      text_ += ']';
    }
  }

  void WriteAnchor(Anchor anchor) {
    for (const char c : kAnchors[static_cast<std::size_t>(anchor)]) {
      if (c == '%') {
        WriteSet(CodePoints(kOtherTerminators));
      } else {
        text_ += c;
      }
    }
  }

  void WriteBackreference(std::size_t group) {
    WriteCallout(Callout::kScan);
    text_ += "\\g{" + std::to_string(group) + "}";
    WriteCallout(Callout::kScan);
  }

  void WriteGroup(std::string_view opening, const Node& body) {
    text_ += opening;
    if (body.kind == kAlternation) {
      for (const Node& branch : body.children) {
        if (&branch != &body.child()) text_ += '|';
        Write(branch);
      }
    } else {
      Write(body);
    }
    text_ += ')';
  }

  void WriteAtomic(std::string_view opening, const Node& body) {
    const bool scans = body.Contains(kRepeat);
    if (scans) WriteCallout(Callout::kScan);
    text_ += opening;
    Write(body);
    if (scans) WriteCallout(Callout::kScan);
    text_ += ')';
  }

  void WriteRepeat(const Node& node) {
    const Node& body = node.child();
    const bool possessive = node.greed == Node::Greed::kPossessive;
    if (possessive) WriteCallout(Callout::kScan);
    if (body.kind == kSet || body.kind == kCapture) {
      Write(body);
    } else if (possessive) {
      // Java makes each turn atomic, and then the whole.
      text_ += "(?>";
      WriteGroup("(?>", body);
    } else {
      WriteGroup("(?:", body);
    }
    text_ += '{' + std::to_string(node.min) + ',' + (node.max == kUnbounded ? "" : std::to_string(node.max)) + '}';
    if (node.greed == Node::Greed::kLazy) text_ += '?';
    if (!possessive) return;
    text_ += body.kind == kSet ? '+' : ')';
    WriteCallout(Callout::kScan);
  }

  void WriteCallout(Callout callout) {
    if (callouts_) text_ += "(?C" + std::to_string(static_cast<int>(callout)) + ")";
  }

  CodePoints possible_;
  bool callouts_;
  bool bracket_ahead_ = false;
  std::string text_;
};

}  // namespace

bool IsPlain(std::string_view subject) {
  // With no early exit, this is vectorised.
  unsigned char odd = 0;
  for (const char c : subject) {
    odd |= static_cast<unsigned char>((static_cast<unsigned char>(c) > kLastAscii) | (c == '\n') | (c == '\r'));
  }
  return odd == 0;
}

std::string PcreText(const Node& root, Subjects subjects) { return Writer(subjects).Whole(root); }

}  // namespace jvm_exporter::patterns
