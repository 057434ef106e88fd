#include "metrics/model/text.h"

#include <utf8.h>

#include <algorithm>
#include <iterator>

namespace jvm_exporter {

bool IsAscii(std::string_view bytes) {
  return std::ranges::all_of(bytes, [](unsigned char c) { return c != 0 && c < 0x80; });
}

std::string ValidText(std::string_view bytes) {
  std::string text(bytes);
  if (IsAscii(text)) return text;
  std::ranges::replace(text, '\0', '\xff');
  // utfcpp throws on a sequence that the end of the input cuts short, so the input ends in a byte of our own.
  text.push_back(' ');
  std::string valid;
  utf8::replace_invalid(text.begin(), text.end(), std::back_inserter(valid));
  valid.pop_back();
  return valid;
}

std::string ValidText(std::u16string_view chars) {
  std::string text;
  text.reserve(chars.size());
  const auto is_half = [&](std::size_t i, int first) { return i < chars.size() && (chars[i] & 0xfc00) == first; };
  for (std::size_t i = 0; i < chars.size(); ++i) {
    if (chars[i] != 0 && chars[i] < 0x80) {
      text += static_cast<char>(chars[i]);
    } else if (is_half(i, 0xd800) && is_half(i + 1, 0xdc00)) {
      utf8::utf16to8(chars.begin() + i, chars.begin() + i + 2, std::back_inserter(text));
      ++i;
    } else {
      utf8::append(chars[i] == 0 || is_half(i, 0xd800) || is_half(i, 0xdc00) ? 0xfffd : chars[i],
                   std::back_inserter(text));
    }
  }
  return text;
}

}  // namespace jvm_exporter
