#include "hooks/patterns/simplify.h"

#include <cstddef>
#include <optional>
#include <utility>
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

Node Set(CodePoints set) { return {.kind = kSet, .set = std::move(set)}; }

Node Repeat(Node body, std::size_t min, std::size_t max, Node::Greed greed = Node::Greed::kGreedy) {
  return {.kind = kRepeat, .greed = greed, .loops = true, .min = min, .max = max, .children = {std::move(body)}};
}

/// Before a comma, `.+` is `.(?:[^,]*+,)*[^,]*+` and `\w+` is `\w\w*+`.
Node Strides(const Node& repeat, char32_t next) {
  const CodePoints &set = repeat.child().set, stop(next, next);
  const Node stride = Repeat(Set(set & ~stop), 0, kUnbounded, Node::Greed::kPossessive);
  Node strides;
  if (repeat.min > 0) strides.children.push_back(Repeat(Set(set), repeat.min, repeat.min));
  if (stop.Within(set)) strides.children.push_back(Repeat({.children = {stride, Set(stop)}}, 0, kUnbounded));
  strides.children.push_back(stride);
  return strides;
}

/// `next` is the character that must follow the node, if that is known. Returns the one that it must begin with.
std::optional<char32_t> AddStrides(Node& node, std::optional<char32_t> next) {
  if (node.kind == kSet) {
    const auto& ranges = node.set.ranges();
    if (ranges.size() == 1 && ranges.front().first == ranges.front().last) return ranges.front().first;
  } else if (node.kind == kSequence || node.kind == kCapture) {
    for (auto child = node.children.rbegin(); child != node.children.rend(); ++child) next = AddStrides(*child, next);
    return next;
  } else if (next && node.kind == kRepeat && node.greed == Node::Greed::kGreedy && node.max == kUnbounded &&
             node.child().kind == kSet) {
    node = Strides(node, *next);
  } else {
    for (Node& child : node.children) AddStrides(child, node.kind == kAlternation ? next : std::nullopt);
  }
  return std::nullopt;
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

Node WithStrides(Node root) {
  AddStrides(root, std::nullopt);
  return root;
}

}  // namespace jvm_exporter::patterns
