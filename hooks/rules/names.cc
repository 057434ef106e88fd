#include "hooks/rules/names.h"

#include <algorithm>
#include <array>

namespace jvm_exporter {
namespace {

bool IsUpper(char c) { return c >= 'A' && c <= 'Z'; }
bool IsDigit(char c) { return c >= '0' && c <= '9'; }
char Lower(char c) { return IsUpper(c) ? static_cast<char>(c - 'A' + 'a') : c; }

}  // namespace

std::string SnakeCase(std::string_view name) {
  std::string snake;
  char last = '_';
  for (const char c : name) {
    if (IsUpper(c) && !IsUpper(last) && last != '_') snake += '_';
    snake += Lower(c);
    last = c;
  }
  return snake;
}

std::string SafeName(std::string_view text, bool lowercase) {
  std::string name = !text.empty() && IsDigit(text[0]) ? "_" : "";
  for (const char c : text) {
    if (IsDigit(c) || c == ':' || (Lower(c) >= 'a' && Lower(c) <= 'z')) {
      name += lowercase ? Lower(c) : c;
    } else if (!name.ends_with('_')) {
      name += '_';
    }
  }
  return name;
}

std::string_view WithoutReservedSuffixes(std::string_view name) {
  constexpr auto kReserved = std::to_array<std::string_view>({"_total", "_created", "_bucket", "_info"});
  while (true) {
    const auto* suffix = std::ranges::find_if(kReserved, [&](std::string_view one) { return name.ends_with(one); });
    if (suffix == kReserved.end()) return name;
    if (name == *suffix) return name.substr(1);
    name.remove_suffix(suffix->size());
  }
}

}  // namespace jvm_exporter
