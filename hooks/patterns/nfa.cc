#include "hooks/patterns/nfa.h"

#include <algorithm>
#include <string>
#include <utility>

namespace jvm_exporter::patterns {
namespace {

using State = Nfa::State;
using enum Node::Kind;

constexpr std::size_t kMaxParts = 20'000;

std::size_t Parts(const Node& node) {
  std::size_t parts = 0;
  for (const Node& child : node.children) parts += Parts(child);
  if (node.kind == kRepeat) parts *= std::max<std::size_t>(node.max == kUnbounded ? node.min : node.max, 1);
  if (++parts > kMaxParts) Refuse("more than " + std::to_string(kMaxParts) + " parts once each {n} is written out");
  return parts;
}

/// Builds from the end backwards: each function takes the state that follows its node, and returns the node's first.
class Builder {
 public:
  Nfa Whole(const Node& root) && {
    nfa_.start = Build(root, Add({.kind = State::Kind::kAccept}));
    nfa_.states.shrink_to_fit();
    return std::move(nfa_);
  }

 private:
  std::uint32_t Add(State state) {
    state.looking = looking_;
    nfa_.states.push_back(state);
    return static_cast<std::uint32_t>(nfa_.states.size() - 1);
  }

  std::uint32_t Fork(std::uint32_t next, std::uint32_t other) {
    return Add({.kind = State::Kind::kFork, .next = next, .other = other});
  }

  std::uint32_t Build(const Node& node, std::uint32_t next) {
    switch (node.kind) {
      case kSet:
        return Add({.kind = State::Kind::kRead, .next = next, .symbols = SymbolsOf(node.set)});
      case kAnchor:
        nfa_.sees_end |= node.anchor != Anchor::kStart;
        return Add({.kind = node.anchor == Anchor::kStart ? State::Kind::kStart : State::Kind::kAnchor, .next = next});
      case kBackreference:
        nfa_.opaque = true;
        return Fork(Loop({.kind = kSet, .set = ~CodePoints()}, next), next);
      case kSequence:
        for (auto child = node.children.rbegin(); child != node.children.rend(); ++child) next = Build(*child, next);
        return next;
      case kAlternation:
        return Alternation(node, next);
      case kCapture:
        next = Add({.kind = State::Kind::kGroupEdge, .next = next});
        return Add({.kind = State::Kind::kGroupEdge, .next = Build(node.child(), next)});
      case kRepeat:
        return Repeat(node, next);
      case kAtomic:
        nfa_.opaque = true;
        return Build(node.child(), next);
      case kLookahead:
        return Lookahead(node.child(), next);
      case kLookbehind:
        return Add({.kind = State::Kind::kLookbehind, .next = next});
    }
    return next;
  }

  std::uint32_t Alternation(const Node& node, std::uint32_t next) {
    std::uint32_t first = Build(node.child(), next);
    for (std::size_t i = 1; i < node.children.size(); ++i) first = Fork(Build(node.children[i], next), first);
    return first;
  }

  std::uint32_t Lookahead(const Node& body, std::uint32_t next) {
    const bool outer = std::exchange(looking_, true);
    const std::uint32_t first = Build(body, Add({.kind = State::Kind::kLookaheadEnd}));
    looking_ = outer;
    return Add({.kind = State::Kind::kLookahead, .next = next, .other = first});
  }

  /// One turn or more. The fork at its end has the way back as `other`.
  std::uint32_t Loop(const Node& body, std::uint32_t next) {
    const std::uint32_t again = Fork(next, next);
    const std::uint32_t first = Build(body, again);
    nfa_.states[again].other = first;
    return first;
  }

  std::uint32_t Repeat(const Node& node, std::uint32_t next) {
    nfa_.opaque |= node.greed == Node::Greed::kPossessive;
    std::uint32_t first = next;
    std::size_t required = node.min;
    if (node.max != kUnbounded) {
      for (std::size_t turn = node.min; turn < node.max; ++turn) first = Fork(Build(node.child(), first), next);
    } else if (required == 0) {
      first = Fork(Loop(node.child(), next), next);
    } else {
      first = Loop(node.child(), next);
      --required;
    }
    for (; required > 0; --required) first = Build(node.child(), first);
    return first;
  }

  Nfa nfa_;
  bool looking_ = false;
};

}  // namespace

Symbols SymbolsOf(const CodePoints& set) {
  Symbols symbols;
  for (const auto [first, last] : set.ranges()) {
    for (char32_t c = first; c <= std::min(last, kLastAscii); ++c) symbols.set(c);
    if (last > kLastAscii) symbols.set(kNotAscii);
  }
  return symbols;
}

void RefuseLarge(const Node& root) { Parts(root); }

Nfa BuildNfa(const Node& root) { return Builder().Whole(root); }

}  // namespace jvm_exporter::patterns
