#pragma once

#include <algorithm>
#include <charconv>
#include <cmath>
#include <cstdint>
#include <string>
#include <string_view>
#include <utility>

#include "metrics/model/snapshot.h"

namespace jvm_exporter {

/// Spells text, labels and numbers as both of Prometheus's text formats do. A scrape has thousands of pieces of a few
/// bytes, for each of which std::string's own appending is a call.
class TextWriter {
 public:
  static constexpr double kLargestExactInteger = 0x1p53;

  explicit TextWriter(std::size_t room) { bytes_.reserve(room); }

  void Text(const auto&... parts) { (Put(parts), ...); }

  void Escaped(std::string_view text, bool quotes) {
    const std::string_view special = quotes ? "\\\n\"" : "\\\n";
    // There is seldom anything to escape, which memchr finds out fastest.
    const auto absent = [text](char c) { return text.find(c) == std::string_view::npos; };
    if (std::ranges::all_of(special, absent)) return Put(text);
    for (const char c : text) {
      if (special.find(c) != std::string_view::npos) Put('\\');
      Put(c == '\n' ? 'n' : c);
    }
  }

  /// With commas between, and no braces.
  void Labels(LabelSpan labels) {
    for (const Label& label : labels) {
      if (&label != labels.data()) Put(',');
      Text(label.name, "=\"");
      Escaped(label.value, true);
      Put('"');
    }
  }

  void Number(double value) {
    if (std::isnan(value)) {
      Put("NaN");
    } else if (std::isinf(value)) {
      Put(value > 0 ? "+Inf" : "-Inf");
    } else if (std::abs(value) > kLargestExactInteger) {
      Digits(value, std::chars_format::scientific);
    } else if (const auto whole = static_cast<std::int64_t>(value); static_cast<double>(whole) == value) {
      Digits(whole);
    } else {
      // Prometheus compares bounds as text, and other exporters write 0.0001 where the shortest form is 1e-04.
      Digits(value, std::abs(value) >= 1e-4 ? std::chars_format::fixed : std::chars_format::scientific);
    }
  }

  [[nodiscard]] std::size_t size() const { return size_; }

  std::string Take() && {
    bytes_.resize(size_);
    return std::move(bytes_);
  }

 private:
  char* Room(std::size_t wanted) {
    // By a page at most, since what is reserved takes no memory until it is cleared.
    constexpr std::size_t kPage = 4096;
    if (bytes_.size() - size_ < wanted)
      bytes_.resize(std::clamp(bytes_.capacity(), size_ + wanted, size_ + wanted + kPage));
    return bytes_.data() + size_;
  }

  void Put(char c) {
    *Room(1) = c;
    ++size_;
  }

  void Put(std::string_view text) { size_ += text.copy(Room(text.size()), text.size()); }

  void Digits(auto... value_and_style) {
    constexpr std::size_t kMostDigits = 32;
    char* const at = Room(kMostDigits);
    size_ += static_cast<std::size_t>(std::to_chars(at, at + kMostDigits, value_and_style...).ptr - at);
  }

  std::string bytes_;
  std::size_t size_ = 0;
};

}  // namespace jvm_exporter
