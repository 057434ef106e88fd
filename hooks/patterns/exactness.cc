#include "hooks/patterns/exactness.h"

#include <algorithm>
#include <cstddef>

namespace jvm_exporter::patterns {
namespace {

using enum Node::Kind;

bool CanBeEmpty(const Node& node) {
  switch (node.kind) {
    case kSet:
      return false;
    case kSequence:
    case kCapture:
    case kAtomic:
      return std::ranges::all_of(node.children, CanBeEmpty);
    case kAlternation:
      return std::ranges::any_of(node.children, CanBeEmpty);
    case kRepeat:
      return node.min == 0 || CanBeEmpty(node.child());
    default:
      return true;
  }
}

/// Java backtracks into the turns of a loop only if its body has a choice. Otherwise each turn is atomic.
bool HasChoice(const Node& node) {
  if (node.kind == kLookahead || node.kind == kLookbehind) return false;
  return node.kind == kAlternation || (node.kind == kRepeat && node.min != node.max) ||
         std::ranges::any_of(node.children, HasChoice);
}

/// Java steps back by UTF-16 units, so it would start inside any character that takes two.
std::size_t LengthBehind(const Node& node) {
  if (node.kind == kSet) {
    if (!node.set.Within(~CodePoints(U"\xD800\xDFFF\x10000\x10FFFF"))) {
      Refuse("a dot, a negated class or a character past U+FFFF in a lookbehind");
    }
    return 1;
  }
  if (node.kind == kRepeat && node.min == node.max && node.child().kind == kSet) {
    return node.min * LengthBehind(node.child());
  }
  if (node.kind != kSequence && node.kind != kAlternation)
    Refuse("a lookbehind that is not characters of fixed length");
  std::size_t length = 0;
  for (const Node& child : node.children) {
    const std::size_t part = LengthBehind(child);
    if (node.kind == kAlternation && &child != &node.child() && part != length) {
      Refuse("alternatives of different lengths in a group in a lookbehind");
    }
    length = node.kind == kAlternation ? part : length + part;
  }
  return length;
}

/// What lies around a node. Java does not undo a capture in an atomic part when it backtracks past that part, so one
/// that the final match does not overwrite shows text from a failed attempt.
struct Context {
  bool optional = false, looped = false, atomic = false;
  /// Names the part that makes any capture inexact.
  const char* trap = nullptr;
};

void Check(const Node& node, Context context);

void CheckRepeat(const Node& node, Context context) {
  const Node& body = node.child();
  const bool possessive = node.greed == Node::Greed::kPossessive;
  const bool atomic_turns = node.loops && (possessive || body.kind == kAtomic || !HasChoice(body));
  // The engines agree on an empty turn only where it ends an open loop.
  if (node.loops && CanBeEmpty(body) && (atomic_turns || node.min > 1 || node.max != kUnbounded)) {
    Refuse("a repeat of what can be empty, other than * or + on a group with a choice");
  }
  const bool outermost = !context.looped;
  context.optional = true;
  context.looped |= node.loops;
  if (possessive) {
    context.trap = "a possessive repeat";
  } else if (atomic_turns) {
    // The loop keeps track of its own group, but an outer loop's first turn would overwrite its last.
    const bool own_group = body.kind == kCapture && outermost && !body.child().Contains(kCapture);
    if (!own_group) context.trap = "a repeated group of fixed length";
  }
  Check(body, context);
}

void Check(const Node& node, Context context) {
  switch (node.kind) {
    case kCapture:
      if (context.atomic && context.optional) context.trap = "a lookahead or atomic group, with a choice around it";
      if (context.trap != nullptr) Refuse(std::string("a capturing group in ") + context.trap);
      break;
    case kAlternation:
      context.optional = true;
      break;
    case kRepeat:
      CheckRepeat(node, context);
      return;
    case kAtomic:
    case kLookahead:
      context.atomic = true;
      if (node.negated) context.trap = "a negative lookahead";
      break;
    case kLookbehind:
      // Only its outermost alternatives may differ in length.
      for (const Node& branch : (node.child().kind == kAlternation ? node.child() : node).children)
        LengthBehind(branch);
      return;
    default:
      break;
  }
  for (const Node& child : node.children) Check(child, context);
}

}  // namespace

void RefuseInexact(const Node& root) { Check(root, {}); }

}  // namespace jvm_exporter::patterns
