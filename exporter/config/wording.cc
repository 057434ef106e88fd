#include "exporter/config/wording.h"

#include <algorithm>
#include <numeric>
#include <utility>
#include <vector>

#include "metrics/model/text.h"

namespace jvm_exporter {
namespace {

constexpr std::size_t kMaxShown = 48;
constexpr std::size_t kMaxListed = 30;

std::size_t EditDistance(std::string_view from, std::string_view to) {
  std::vector<std::size_t> row(to.size() + 1);
  std::iota(row.begin(), row.end(), 0);
  for (const char letter : from) {
    std::size_t diagonal = row[0]++;
    for (std::size_t i = 1; i < row.size(); ++i) {
      const std::size_t best = std::min({row[i] + 1, row[i - 1] + 1, diagonal + (letter == to[i - 1] ? 0 : 1)});
      diagonal = std::exchange(row[i], best);
    }
  }
  return row.back();
}

}  // namespace

std::string_view Trimmed(std::string_view text) {
  constexpr std::string_view kBlanks = " \t\r\n";
  text.remove_prefix(std::min(text.find_first_not_of(kBlanks), text.size()));
  return text.substr(0, text.find_last_not_of(kBlanks) + 1);
}

std::string LowerCase(std::string_view text) {
  std::string lower(text);
  for (char& c : lower) c = c >= 'A' && c <= 'Z' ? static_cast<char>(c - 'A' + 'a') : c;
  return lower;
}

bool IsIdentifier(std::string_view text) {
  return !text.empty() && text.find_first_of("0123456789") != 0 &&
         LowerCase(text).find_first_not_of("abcdefghijklmnopqrstuvwxyz0123456789_") == std::string::npos;
}

std::string Printable(std::string_view text) {
  const std::size_t end = std::min({text.find("$2"), text.find("-----"), kMaxShown});
  std::string shown = ValidText(text.substr(0, end));
  std::ranges::replace_if(shown, [](unsigned char c) { return c < ' ' || c == 0x7f; }, ' ');
  if (const std::size_t at = shown.find(kNoBreakSpace); at != std::string::npos) {
    shown.replace(at, kNoBreakSpace.size(), "<no-break space>");
  }
  return end < text.size() ? shown + "..." : shown;
}

std::string Quoted(std::string_view text) { return "'" + Printable(text) + "'"; }

std::string Suggestion(std::string_view word, std::span<const std::string_view> known) {
  const std::string lower = LowerCase(word.substr(0, kMaxShown));
  const auto distance = [&](std::string_view name) { return EditDistance(lower, LowerCase(name)); };
  const auto nearest = std::ranges::min_element(known, {}, distance);
  if (nearest == known.end()) return "remove it";
  if (distance(*nearest) <= std::max(lower.size(), nearest->size()) / 2) {
    return "did you mean '" + std::string(*nearest) + "'?";
  }
  if (known.size() > kMaxListed) return "remove it, or see 'Every key' in configuration.md";
  std::string all;
  for (const std::string_view name : known) all.append(all.empty() ? "use one of " : ", ").append(name);
  return all;
}

}  // namespace jvm_exporter
