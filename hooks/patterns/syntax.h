#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <limits>
#include <map>
#include <stdexcept>
#include <string>
#include <string_view>
#include <vector>

#include "hooks/patterns/code_points.h"

namespace jvm_exporter::patterns {

/// How deep groups may nest, and classes. It bounds every recursion over a pattern, PCRE2's too.
inline constexpr int kMaxDepth = 16;
inline constexpr std::size_t kUnbounded = std::numeric_limits<std::size_t>::max();

/// A line ends in any of Java's terminators; a Unix line only in \n.
enum class Anchor : std::uint8_t {
  kStart,
  kEnd,
  kLastLineEnd,
  kLastUnixLineEnd,
  kLineStart,
  kUnixLineStart,
  kLineEnd,
  kUnixLineEnd,
};

/// A part of a pattern, with the flags that were in force applied to it.
struct Node {
  enum class Kind : std::uint8_t {
    kSet,
    kAnchor,
    kBackreference,
    /// Also what a group that does not capture becomes, if it has no alternatives.
    kSequence,
    kAlternation,
    // These have one child.
    kCapture,
    kRepeat,
    kAtomic,
    kLookahead,
    kLookbehind,
  };
  enum class Greed : std::uint8_t { kGreedy, kLazy, kPossessive };

  Kind kind = Kind::kSequence;
  Anchor anchor = Anchor::kStart;
  Greed greed = Greed::kGreedy;
  /// Of a lookaround.
  bool negated = false;
  /// Of a repeat: any but `?`, which Java runs as a choice.
  bool loops = false;
  std::size_t min = 0, max = 0;
  /// Of a capture or a backreference.
  std::size_t group = 0;
  CodePoints set;
  std::vector<Node> children;

  [[nodiscard]] const Node& child() const { return children.front(); }
  [[nodiscard]] bool Contains(Kind wanted) const {
    return kind == wanted || std::ranges::any_of(children, [&](const Node& node) { return node.Contains(wanted); });
  }
};

using GroupNames = std::map<std::string, std::size_t, std::less<>>;

struct Syntax {
  Node root;
  std::size_t group_count = 0;
  GroupNames names;
};

/// Reads a whole regular expression of Java's. Throws as the two functions below do.
Syntax Parse(std::string_view regex);

/// For what Java rejects as well.
[[noreturn]] inline void Reject(const std::string& fault) { throw std::invalid_argument("the pattern has " + fault); }

/// For what Java may accept, but has no exact translation, differs between JDKs or is past a limit.
[[noreturn]] inline void Refuse(const std::string& construct) { Reject(construct + ", which is not supported"); }

}  // namespace jvm_exporter::patterns
