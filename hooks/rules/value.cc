#include "hooks/rules/value.h"

#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>

namespace jvm_exporter {
namespace {

/// The shortest digits that give the number back, as from JDK 19 on. Before it, a few numbers have one more.
std::string JavaText(auto number) {
  if (std::isnan(number)) return "NaN";
  if (std::isinf(number)) return number > 0 ? "Infinity" : "-Infinity";
  const bool is_plain = number == 0 || (std::abs(number) >= decltype(number){1} / 1000 && std::abs(number) < 1e7);
  std::array<char, 40> buffer{};
  const auto style = is_plain ? std::chars_format::fixed : std::chars_format::scientific;
  const std::string_view text(buffer.data(), std::to_chars(buffer.begin(), buffer.end(), number, style).ptr);
  std::string digits(text.substr(0, text.find('e')));
  const std::string exponent =
      is_plain ? "" : "E" + std::to_string(std::stoi(std::string(text.substr(digits.size() + 1))));
  return digits.append(digits.find('.') == std::string::npos ? ".0" : "").append(exponent);
}

}  // namespace

std::string Value::ToString() const {
  switch (kind) {
    case Kind::kWhole:
      return std::to_string(whole);
    case Kind::kDouble:
      return JavaText(number);
    case Kind::kFloat:
      return JavaText(static_cast<float>(number));
    case Kind::kBoolean:
      return number != 0 ? "true" : "false";
    default:
      return text;
  }
}

std::optional<double> ParseJavaDouble(std::string_view text) {
  const auto is_blank = [](unsigned char c) { return c <= ' '; };
  while (!text.empty() && is_blank(text.front())) text.remove_prefix(1);
  while (!text.empty() && is_blank(text.back())) text.remove_suffix(1);
  const double sign = text.starts_with('-') ? -1 : 1;
  if (text.starts_with('-') || text.starts_with('+')) text.remove_prefix(1);
  if (text == "NaN") return NAN;
  if (text == "Infinity") return sign * HUGE_VAL;
  const bool is_hex = (text.starts_with("0x") || text.starts_with("0X")) && text.find_first_of("pP") != text.npos;
  if (is_hex) text.remove_prefix(2);
  if (!text.empty() && std::string_view("dDfF").find(text.back()) != text.npos) text.remove_suffix(1);
  if (text.find_first_of(is_hex ? ".0123456789abcdefABCDEF" : ".0123456789") != 0) return std::nullopt;
  double number = 0;
  const auto [end, error] =
      std::from_chars(text.begin(), text.end(), number, is_hex ? std::chars_format::hex : std::chars_format::general);
  if (end != text.end() || error == std::errc::invalid_argument) return std::nullopt;
  if (error == std::errc::result_out_of_range) number = text.find('-') != text.npos ? 0 : HUGE_VAL;
  return sign * number;
}

}  // namespace jvm_exporter
