// A match is the first path to succeed, in an order that the pattern alone sets. Each path reads the head up to some
// state, and the tail from there. So the match is fixed if every such state either succeeds on all tails, passing no
// group's edge, or on none; and it goes by shape if no path that can succeed tells one digit from another. A lookahead
// that is still undecided at the end of the head counts as one more path.

#include "hooks/patterns/prospects.h"

#include <cstddef>
#include <cstdint>

namespace jvm_exporter::patterns {
namespace {

using State = Nfa::State;
using enum State::Kind;

/// What lies ahead of a state, on the paths that a tail can take to their end.
using Ahead = std::uint8_t;
/// There is such a path. Without this, there is nothing else.
constexpr Ahead kEnds = 1;
/// One reads nothing and passes no condition.
constexpr Ahead kEndsAtOnce = 2;
constexpr Ahead kGroupEdges = 4;
constexpr Ahead kTellsDigitsApart = 8;

Symbols Alphabet(Tail tail) {
  Symbols symbols;
  if (tail == Tail::kText) symbols.set().reset('<').reset('>');
  if (tail == Tail::kPrimitive) {
    for (const unsigned char c : std::string_view("-.E0123456789NaNInfinitytruefalse")) symbols.set(c);
  }
  return symbols;
}

class Analysis {
 public:
  Analysis(const Nfa& nfa, Tail tail) : nfa_(nfa), tail_(tail), ahead_(nfa.states.size()) {
    // Each pass carries what is known around one more level of loops.
    for (bool changed = true; changed;) {
      changed = false;
      for (std::size_t i = 0; i < ahead_.size(); ++i) {
        const Ahead ahead = From(nfa.states[i]);
        changed |= ahead != ahead_[i];
        ahead_[i] = ahead;
      }
    }
  }

  [[nodiscard]] Prospect Of(std::size_t index) const {
    const State& state = nfa_.states[index];
    if (tail_ == Tail::kNothing) return {.can_match = state.kind == kAccept};
    // A primitive is never empty.
    const bool ends = state.kind == kAccept ? tail_ == Tail::kText : ahead_[index] != 0;
    if (!ends) return {};
    Prospect prospect{.can_match = !state.looking, .at_best = Verdict::kByShape};
    if (nfa_.opaque || (ahead_[index] & kTellsDigitsApart) != 0) {
      prospect.at_best = Verdict::kDepends;
    } else if (!nfa_.sees_end && TakesAnyTail(index)) {
      prospect.at_best = Verdict::kFixed;
    }
    return prospect;
  }

 private:
  [[nodiscard]] Ahead From(const State& state) const {
    const auto then = [&](int more, int less) {
      return static_cast<Ahead>(ahead_[state.next] == 0 ? 0 : (ahead_[state.next] | more) & ~less);
    };
    switch (state.kind) {
      case kAccept:
      case kLookaheadEnd:
        return kEnds | kEndsAtOnce;
      case kRead: {
        const Symbols digits = state.symbols & digits_;
        if ((state.symbols & alphabet_).none()) return 0;
        return then(digits.none() || digits == digits_ ? 0 : kTellsDigitsApart, kEndsAtOnce);
      }
      case kFork:
        return ahead_[state.next] | ahead_[state.other];
      case kGroupEdge:
        return then(kGroupEdges, 0);
      case kStart:
        return 0;
      case kAnchor:
        return then(0, kEndsAtOnce);
      case kLookbehind:
        return then(kTellsDigitsApart, kEndsAtOnce);
      case kLookahead:
        return then(ahead_[state.other], kEndsAtOnce);
    }
    return 0;
  }

  /// Whether it is a loop such as the final `.*`. Text never is that sure, as it can hold a line break.
  [[nodiscard]] bool TakesAnyTail(std::size_t index) const {
    const State& state = nfa_.states[index];
    const State& after = nfa_.states[state.next];
    return tail_ == Tail::kPrimitive && !state.looking && (state.symbols & alphabet_) == alphabet_ &&
           after.kind == kFork && after.other == index &&
           (ahead_[state.next] & (kEndsAtOnce | kGroupEdges)) == kEndsAtOnce;
  }

  const Nfa& nfa_;
  Tail tail_;
  Symbols alphabet_ = Alphabet(tail_), digits_ = SymbolsOf(CodePoints('0', '9'));
  std::vector<Ahead> ahead_;
};

}  // namespace

std::vector<Prospect> Prospects(const Nfa& nfa, Tail tail) {
  const Analysis analysis(nfa, tail);
  std::vector<Prospect> prospects(nfa.states.size());
  for (std::size_t i = 0; i < prospects.size(); ++i) prospects[i] = analysis.Of(i);
  return prospects;
}

}  // namespace jvm_exporter::patterns
