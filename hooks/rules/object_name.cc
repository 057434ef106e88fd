#include "hooks/rules/object_name.h"

#include <fnmatch.h>

#include <algorithm>
#include <stdexcept>

namespace jvm_exporter {
namespace {

[[noreturn]] void Refuse(const char* problem) {
  throw std::invalid_argument(std::string("this is no ObjectName: ") + problem);
}

std::size_t LengthOfValue(std::string_view rest) {
  if (!rest.starts_with('"')) {
    const std::string_view value = rest.substr(0, rest.find(','));
    if (value.find_first_of("=:\"\n") != std::string_view::npos) Refuse("a value with = : or \" needs quotes");
    return value.size();
  }
  for (std::size_t at = 1; at < rest.size(); at += rest[at] == '\\' ? 2 : 1) {
    if (rest[at] == '"') return at + 1;
  }
  Refuse("a quote is not closed");
}

/// `*` and `?` are the only wildcards.
bool Fits(const std::string& pattern, const std::string& text) {
  if (pattern.find_first_of("*?") == std::string::npos) return pattern == text;
  std::string glob;
  for (const char c : pattern) glob.append(c == '[' || c == '\\' ? "\\" : "") += c;
  return fnmatch(glob.c_str(), text.c_str(), 0) == 0;
}

/// In quotes, a wildcard after a backslash is none.
bool HasWildcard(std::string_view value) {
  for (std::size_t at = 0; at < value.size(); at += value[at] == '\\' && value[0] == '"' ? 2 : 1) {
    if (value[at] == '*' || value[at] == '?') return true;
  }
  return false;
}

}  // namespace

ObjectName::ObjectName(std::string_view text) : text_(text.empty() ? "*:*" : text) {
  std::string_view rest = text_;
  const std::size_t colon = rest.find(':');
  if (colon == std::string_view::npos || colon + 1 == rest.size()) Refuse("write domain:key=value, or domain:*");
  domain_ = rest.substr(0, colon);
  for (rest.remove_prefix(colon); !rest.empty();) {
    rest.remove_prefix(1);
    if (rest == "*" || rest.starts_with("*,")) {
      allows_more_ = true;
      rest.remove_prefix(1);
      continue;
    }
    const std::size_t equals = rest.find_first_of("=,:*?\n");
    if (equals == 0 || equals == std::string_view::npos || rest[equals] != '=') Refuse("write each part as key=value");
    const std::string_view key = rest.substr(0, equals);
    if (FindProperty(properties_, key)) Refuse("a key comes twice");
    rest.remove_prefix(equals + 1);
    rest.remove_prefix(properties_.emplace_back(key, rest.substr(0, LengthOfValue(rest))).second.size());
    if (!rest.empty() && rest[0] != ',') Refuse("write a comma after a closing quote");
  }
}

bool ObjectName::Selects(const ObjectName& name) const {
  if (!allows_more_ && properties_.size() != name.properties_.size()) return false;
  if (!Fits(domain_.empty() ? "DefaultDomain" : domain_, name.domain_)) return false;
  return std::ranges::all_of(properties_, [&](const auto& property) {
    const auto& [key, wanted] = property;
    const std::optional<std::string_view> value = FindProperty(name.properties_, key);
    return value && (HasWildcard(wanted) ? Fits(wanted, std::string(*value)) : wanted == *value);
  });
}

bool ObjectName::IsSameAs(const ObjectName& name) const {
  return domain_ == name.domain_ && allows_more_ == name.allows_more_ &&
         std::ranges::is_permutation(properties_, name.properties_);
}

std::optional<std::string_view> FindProperty(const Properties& properties, std::string_view key) {
  const auto found = std::ranges::find(properties, key, &Properties::value_type::first);
  return found != properties.end() ? std::optional<std::string_view>(found->second) : std::nullopt;
}

}  // namespace jvm_exporter
