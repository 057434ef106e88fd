#include "hooks/patterns/cursor.h"

#include <utf8.h>

#include <algorithm>
#include <array>
#include <charconv>
#include <cstdint>
#include <iterator>

#include "hooks/patterns/syntax.h"

namespace jvm_exporter::patterns {

Cursor::Cursor(std::string_view regex) {
  if (!utf8::is_valid(regex.begin(), regex.end())) Reject("bytes that are not UTF-8");
  std::u32string decoded;
  utf8::utf8to32(regex.begin(), regex.end(), std::back_inserter(decoded));

  bool quoted = false;
  for (std::u32string_view rest = decoded; !rest.empty();) {
    std::size_t length = 1;
    if (rest.starts_with(quoted ? U"\\E" : U"\\Q")) {
      quoted = !quoted;
      length = 2;
    } else if (quoted) {
      std::ranges::copy(HexEscape(rest.front()), std::back_inserter(text_));
    } else {
      if (rest.front() == '\\' && rest.size() > 1) length = 2;
      text_ += rest.substr(0, length);
    }
    rest.remove_prefix(length);
  }
}

bool Cursor::Skip(std::string_view ascii) {
  for (std::size_t i = 0; i < ascii.size(); ++i) {
    if (Peek(i) != static_cast<unsigned char>(ascii[i])) return false;
  }
  position_ += ascii.size();
  return true;
}

std::optional<unsigned> Cursor::PeekDigit(unsigned base) const {
  const char32_t c = Peek();
  if (!IsDigit(c) && !IsLetter(c)) return std::nullopt;
  const unsigned value = IsDigit(c) ? c - '0' : (c | ('a' ^ 'A')) - 'a' + 10;
  return value < base ? std::optional(value) : std::nullopt;
}

std::optional<char32_t> Cursor::TakeNumber(unsigned base, std::size_t least, std::size_t most) {
  char32_t number = 0;
  std::size_t digits = 0;
  for (auto digit = PeekDigit(base); digit && digits < most; digit = PeekDigit(base)) {
    number = std::min<char32_t>(number * base + *digit, kEnd);
    ++digits;
    Take();
  }
  return digits >= least ? std::optional(number) : std::nullopt;
}

std::string Cursor::TakeWord() {
  std::string word;
  while (IsLetter(Peek()) || IsDigit(Peek())) word += static_cast<char>(Take());
  return word;
}

std::string HexEscape(char32_t code_point) {
  std::array<char, 8> digits{};
  char* end = std::to_chars(digits.data(), digits.data() + digits.size(), std::uint32_t{code_point}, 16).ptr;
  return "\\x{" + std::string(digits.data(), end) + "}";
}

}  // namespace jvm_exporter::patterns
