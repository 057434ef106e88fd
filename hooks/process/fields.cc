#include "hooks/process/fields.h"

#include <algorithm>
#include <charconv>

namespace jvm_exporter {
namespace {

constexpr std::size_t kNowhere = std::string_view::npos;

std::string_view Skip(std::string_view text, std::string_view characters) {
  return text.substr(std::min(text.find_first_not_of(characters), text.size()));
}

}  // namespace

std::vector<std::string_view> Split(std::string_view text, std::string_view separators) {
  std::vector<std::string_view> pieces;
  for (text = Skip(text, separators); !text.empty(); text = Skip(text.substr(pieces.back().size()), separators)) {
    pieces.push_back(
        text.substr(0, separators.size() == 1 ? text.find(separators[0]) : text.find_first_of(separators)));
  }
  return pieces;
}

std::string_view Trim(std::string_view text) {
  text = Skip(text, " \t\n");
  return text.substr(0, text.find_last_not_of(" \t\n") + 1);
}

std::optional<std::int64_t> LeadingCount(std::string_view text) {
  text = Skip(text, " \t");
  std::int64_t count = -1;
  std::from_chars(text.begin(), text.end(), count);
  return count >= 0 ? std::optional(count) : std::nullopt;
}

std::optional<std::int64_t> CountAfter(std::string_view text, std::string_view key) {
  const std::size_t start = text.find(key);
  return start == kNowhere ? std::nullopt : LeadingCount(text.substr(start + key.size()));
}

std::optional<std::string_view> Field(std::string_view text, std::string_view key) {
  for (std::size_t start = text.find(key); start != kNowhere; start = text.find(key, start + 1)) {
    if (start > 0 && text[start - 1] != '\n') continue;
    const std::string_view rest = text.substr(start + key.size());
    const std::string_view value = Skip(rest, " \t:");
    if (value.size() < rest.size()) return value.substr(0, value.find('\n'));
  }
  return std::nullopt;
}

std::optional<std::int64_t> CountField(std::string_view text, std::string_view key) {
  return LeadingCount(Field(text, key).value_or(""));
}

}  // namespace jvm_exporter
