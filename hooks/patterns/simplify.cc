#include "hooks/patterns/simplify.h"

#include <vector>

namespace jvm_exporter::patterns {
namespace {

using enum Node::Kind;

/// The last start wins, so a repeat that P begins with takes its minimum: had it taken more, the next start would have
/// matched first. Trying the other lengths at each start makes `(.+)<` quadratic.
void ShortenFirstRepeat(Node& node, const CodePoints& skipped) {
  if (node.kind == kAlternation) {
    for (Node& branch : node.children) ShortenFirstRepeat(branch, skipped);
  } else if ((node.kind == kSequence || node.kind == kCapture) && !node.children.empty()) {
    ShortenFirstRepeat(node.children.front(), skipped);
  } else if (node.kind == kRepeat && node.greed != Node::Greed::kPossessive && node.child().kind == kSet &&
             node.child().set.Within(skipped)) {
    node.max = node.min;
  }
}

}  // namespace

void Simplify(Node& root) {
  // P can close the group around it, and so split the whole into alternatives or repeat that group.
  std::vector<Node>& first = (root.kind == kAlternation ? root.children.front() : root).children;
  std::vector<Node>& last = (root.kind == kAlternation ? root.children.back() : root).children;
  // The final $ holds at the end of any subject. It is not an anchor if P leaves a \Q open.
  if (!last.empty() && last.back().kind == kAnchor) last.pop_back();
  if (!root.Contains(kBackreference)) ShortenFirstRepeat(first.at(2), first.at(1).child().set);
}

}  // namespace jvm_exporter::patterns
