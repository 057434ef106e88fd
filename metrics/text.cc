#include "metrics/text.h"

#include <utf8.h>

#include <algorithm>
#include <iterator>

namespace jvm_exporter {

std::string ValidText(std::string_view bytes) {
  std::string text(bytes);
  if (std::ranges::all_of(text, [](unsigned char c) { return c != 0 && c < 0x80; })) return text;
  std::ranges::replace(text, '\0', '\xff');
  // utfcpp throws on a sequence that the end of the input cuts short, so the input ends in a byte of our own.
  text.push_back(' ');
  std::string valid;
  utf8::replace_invalid(text.begin(), text.end(), std::back_inserter(valid));
  valid.pop_back();
  return valid;
}

}  // namespace jvm_exporter
