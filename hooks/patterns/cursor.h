#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <string_view>

namespace jvm_exporter::patterns {

/// Reads the code points of a regular expression. What \Q and \E enclose comes as \x{...}, so no parser sees them.
class Cursor {
 public:
  /// No code point.
  static constexpr char32_t kEnd = 0x110000;

  /// Rejects what is not UTF-8.
  explicit Cursor(std::string_view regex);

  [[nodiscard]] char32_t Peek(std::size_t ahead = 0) const {
    return position_ + ahead < text_.size() ? text_[position_ + ahead] : kEnd;
  }
  char32_t Take() { return position_ < text_.size() ? text_[position_++] : kEnd; }

  /// Takes `ascii` if that is next.
  bool Skip(std::string_view ascii);
  /// The value of the next character, if it is a digit of `base`.
  [[nodiscard]] std::optional<unsigned> PeekDigit(unsigned base) const;
  /// Takes up to `most` digits, if there are at least `least`. A number that is no code point comes as kEnd.
  std::optional<char32_t> TakeNumber(unsigned base, std::size_t least, std::size_t most = std::u32string::npos);
  /// Takes the ASCII letters and digits that are next.
  std::string TakeWord();

 private:
  std::u32string text_;
  std::size_t position_ = 0;
};

constexpr bool IsLetter(char32_t c) { return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z'); }
constexpr bool IsDigit(char32_t c) { return c >= '0' && c <= '9'; }

/// As in \x{2028}, which Java and PCRE2 read alike.
std::string HexEscape(char32_t code_point);

}  // namespace jvm_exporter::patterns
