#include "hooks/rules/replacement.h"

#include <algorithm>
#include <stdexcept>

namespace jvm_exporter {
namespace {

bool StartsWithDigit(std::string_view text) { return !text.empty() && text[0] >= '0' && text[0] <= '9'; }

/// Takes what follows a `$` off `rest`.
std::size_t TakeGroup(std::string_view& rest, const Pattern* pattern) {
  if (const std::size_t end = rest.find('}'); rest.starts_with('{') && end != std::string_view::npos) {
    const std::string_view name = rest.substr(1, end - 1);
    const std::optional<std::size_t> group = pattern != nullptr ? pattern->GroupNamed(name) : std::nullopt;
    if (!group) throw std::invalid_argument("the pattern has no group named '" + std::string(name) + "'");
    rest.remove_prefix(end + 1);
    return *group;
  }
  if (!StartsWithDigit(rest)) throw std::invalid_argument("a '$' needs a group after it, or a backslash before it");
  const std::size_t count = pattern != nullptr ? pattern->group_count() : 0;
  std::size_t group = rest[0] - '0';
  if (group > count) throw std::invalid_argument("the pattern has no group " + std::to_string(group));
  for (rest.remove_prefix(1); StartsWithDigit(rest) && 10 * group + (rest[0] - '0') <= count; rest.remove_prefix(1)) {
    group = 10 * group + (rest[0] - '0');
  }
  return group;
}

}  // namespace

Replacement::Replacement(std::string_view text, const Pattern* pattern) {
  while (!text.empty()) {
    const char c = text[0];
    text.remove_prefix(1);
    if (c == '$') {
      parts_.back().group = TakeGroup(text, pattern);
      parts_.emplace_back();
    } else if (c == '\\') {
      if (text.empty()) throw std::invalid_argument("a backslash at the end escapes nothing");
      parts_.back().text += text[0];
      text.remove_prefix(1);
    } else {
      parts_.back().text += c;
    }
  }
}

std::string Replacement::Expand(std::string_view subject, const Groups& groups) const {
  std::string expanded;
  for (const auto& [text, group] : parts_) {
    expanded += text;
    if (group) expanded += subject.substr(groups[*group].begin, groups[*group].end - groups[*group].begin);
  }
  return expanded;
}

std::size_t Replacement::Reach(const Groups& groups) const {
  std::size_t reach = 0;
  for (const Part& part : parts_) {
    if (part.group) reach = std::max<std::size_t>(reach, groups[*part.group].end);
  }
  return reach;
}

}  // namespace jvm_exporter
