#pragma once

#include <bitset>
#include <cstddef>
#include <cstdint>
#include <vector>

#include "hooks/patterns/syntax.h"

namespace jvm_exporter::patterns {

/// The ASCII characters, and one symbol for all the others.
inline constexpr std::size_t kNotAscii = kLastAscii + 1;
using Symbols = std::bitset<kNotAscii + 1>;

Symbols SymbolsOf(const CodePoints& set);

/// An automaton with every path of a pattern, and some more: conditions hold, a backreference is any text, and nothing
/// is atomic.
struct Nfa {
  struct State {
    enum class Kind : std::uint8_t {
      kAccept,
      /// Reads one of `symbols`.
      kRead,
      /// Goes on to `next` and to `other`.
      kFork,
      /// An end of a capturing group.
      kGroupEdge,
      /// Passed only before anything is read.
      kStart,
      /// Another anchor.
      kAnchor,
      kLookbehind,
      /// Goes on to `next`, while its body runs from `other`.
      kLookahead,
      kLookaheadEnd,
    };
    Kind kind;
    /// Part of the body of a lookahead.
    bool looking = false;
    std::uint32_t next = 0, other = 0;
    Symbols symbols;
  };

  /// But for a loop's way back, a state leads only to earlier ones.
  std::vector<State> states;
  std::uint32_t start = 0;
  /// It has a backreference or an atomic part, so that its states tell only what cannot match.
  bool opaque = false;
  /// It has an anchor that can tell where the subject ends.
  bool sees_end = false;
};

/// Refuses a tree whose counted repeats, written out, would make too large an automaton.
void RefuseLarge(const Node& root);

Nfa BuildNfa(const Node& root);

}  // namespace jvm_exporter::patterns
