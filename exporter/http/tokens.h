#pragma once

#include <algorithm>
#include <string_view>

namespace jvm_exporter {

/// Removes from `text` all up to and including the first `separator`, and returns it without that or outer blanks.
inline std::string_view TakeToken(std::string_view& text, char separator) {
  std::string_view token = text.substr(0, text.find(separator));
  text.remove_prefix(std::min(token.size() + 1, text.size()));
  token.remove_prefix(std::min(token.find_first_not_of(" \t"), token.size()));
  return token.substr(0, token.find_last_not_of(" \t") + 1);
}

/// Compares as HTTP does, ignoring the case of ASCII letters whatever the application's locale.
inline bool IsToken(std::string_view text, std::string_view lower_case) {
  return std::ranges::equal(text, lower_case, {}, [](char c) { return c >= 'A' && c <= 'Z' ? c - 'A' + 'a' : c; });
}

}  // namespace jvm_exporter
