#pragma once

#include <string_view>
#include <vector>

namespace jvm_exporter::patterns {

inline constexpr char32_t kLastAscii = 0x7F, kLastCodePoint = 0x10FFFF;
inline constexpr char32_t kFirstSurrogate = 0xD800, kFirstLowSurrogate = 0xDC00, kLastSurrogate = 0xDFFF;

/// A set of Unicode code points.
class CodePoints {
 public:
  struct Range {
    char32_t first, last;
    bool operator==(const Range&) const = default;
  };

  CodePoints() = default;
  CodePoints(char32_t first, char32_t last) : ranges_{{first, last}} {}
  /// `bounds` holds the first and the last of each range, so that U"09af" is [0-9a-f].
  explicit CodePoints(std::u32string_view bounds);

  CodePoints& operator|=(const CodePoints& other);
  CodePoints operator&(const CodePoints& other) const;
  CodePoints operator~() const;
  bool operator==(const CodePoints&) const = default;

  /// With the other case of each ASCII letter.
  [[nodiscard]] CodePoints InBothCases() const;
  [[nodiscard]] bool Within(const CodePoints& other) const { return (*this & other) == *this; }

  /// In order, and with a gap between any two.
  [[nodiscard]] const std::vector<Range>& ranges() const { return ranges_; }

 private:
  void Add(Range range);

  std::vector<Range> ranges_;
};

}  // namespace jvm_exporter::patterns
