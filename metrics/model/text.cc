#include "metrics/model/text.h"

#include <utf8.h>

#include <algorithm>
#include <iterator>
#include <utility>

namespace jvm_exporter {

std::string ValidText(std::string_view bytes) {
  std::string text(bytes);
  MakeValidText(text);
  return text;
}

void MakeValidText(std::string& text) {
  if (std::ranges::all_of(text, [](unsigned char c) { return c != 0 && c < 0x80; })) return;
  std::ranges::replace(text, '\0', '\xff');
  // utfcpp throws on a sequence that the end of the input cuts short, so the input ends in a byte of our own.
  text.push_back(' ');
  std::string valid;
  utf8::replace_invalid(text.begin(), text.end(), std::back_inserter(valid));
  valid.pop_back();
  text = std::move(valid);
}

}  // namespace jvm_exporter
