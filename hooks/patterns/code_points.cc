#include "hooks/patterns/code_points.h"

#include <algorithm>

namespace jvm_exporter::patterns {

CodePoints::CodePoints(std::u32string_view bounds) {
  for (; bounds.size() >= 2; bounds.remove_prefix(2)) Add({bounds[0], bounds[1]});
}

void CodePoints::Add(Range range) {
  const auto begin = std::ranges::partition_point(ranges_, [&](Range other) { return other.last + 1 < range.first; });
  auto end = begin;
  for (; end != ranges_.end() && end->first <= range.last + 1; ++end) {
    range = {std::min(range.first, end->first), std::max(range.last, end->last)};
  }
  ranges_.insert(ranges_.erase(begin, end), range);
}

CodePoints& CodePoints::operator|=(const CodePoints& other) {
  if (this == &other) return *this;
  for (const Range range : other.ranges_) Add(range);
  return *this;
}

CodePoints CodePoints::operator&(const CodePoints& other) const {
  CodePoints outside = ~*this;
  outside |= ~other;
  return ~outside;
}

CodePoints CodePoints::operator~() const {
  CodePoints gaps;
  char32_t next = 0;
  for (const auto [first, last] : ranges_) {
    if (first > next) gaps.ranges_.push_back({next, first - 1});
    next = last + 1;
  }
  if (next <= kLastCodePoint) gaps.ranges_.push_back({next, kLastCodePoint});
  return gaps;
}

CodePoints CodePoints::InBothCases() const {
  constexpr char32_t kCaseBit = 'a' ^ 'A';
  const CodePoints letters = *this & CodePoints(U"AZaz");
  CodePoints both = *this;
  for (const auto [first, last] : letters.ranges_) both.Add({first ^ kCaseBit, last ^ kCaseBit});
  return both;
}

}  // namespace jvm_exporter::patterns
