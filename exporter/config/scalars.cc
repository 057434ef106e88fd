#include "exporter/config/scalars.h"

#include <algorithm>

namespace jvm_exporter {
namespace {

/// JSON Schema's patterns have no flag for this.
std::string InAnyCase(std::string_view word) {
  std::string pattern;
  for (const char c : LowerCase(word)) {
    pattern += c >= 'a' && c <= 'z' ? std::string{'[', c, static_cast<char>(c - 'a' + 'A'), ']'} : std::string{c};
  }
  return pattern;
}

}  // namespace

Declared<std::string> AnyText() {
  return {{.words = "text"},
          [](const Setting& at, std::string& text) { text = at.Text(); },
          [](const std::string& text) { return YAML::Node(text); }};
}

Declared<std::string> VerbatimText() {
  return {{.words = "text", .may_be_number = true},
          [](const Setting& at, std::string& text) { text = at.Verbatim(); },
          AnyText().show};
}

Declared<std::string> FilePath() {
  Declared<std::string> path = AnyText();
  path.shape.words = "a path";
  path.read = [](const Setting& at, std::string& text) { text = at.Path(); };
  return path;
}

Shape ChoiceShape(std::span<const std::string_view> names) {
  Shape shape{.choices = {names.begin(), names.end()}};
  for (const std::string_view name : names) {
    shape.words.append(shape.words.empty() ? "`" : name == names.back() ? " or `" : ", `").append(name) += '`';
    shape.pattern.append(shape.pattern.empty() ? "" : "|").append(InAnyCase(name));
  }
  return shape;
}

Declared<bool> OnOrOff() {
  constexpr std::array<std::string_view, 6> kSpellings = {"true", "false", "yes", "no", "on", "off"};
  return Scalar<bool>({.kind = Shape::Kind::kSwitch, .words = "a switch", .pattern = ChoiceShape(kSpellings).pattern},
                      ParseSwitch, [](bool on) { return on ? "true" : "false"; });
}

Declared<std::int64_t> Count(std::int64_t least, std::int64_t most) {
  const std::string words = "a number from " + std::to_string(least) + " to " + std::to_string(most);
  return Scalar<std::int64_t>(
      {.kind = Shape::Kind::kCount, .words = words, .pattern = "[0-9]+", .least = least, .most = most},
      [=](const std::string& text) { return ParseCount(text, least, most); },
      [](std::int64_t count) { return std::to_string(count); });
}

Declared<std::chrono::milliseconds> Duration(std::chrono::milliseconds least, std::chrono::milliseconds most) {
  return Scalar<std::chrono::milliseconds>(
      {.words = "a duration from " + DurationText(least) + " to " + DurationText(most),
       .pattern = "([0-9.]+ *([mM][sS]|[sSmMhHdD]) *)+"},
      [=](const std::string& text) { return ParseDuration(text, least, most); }, DurationText);
}

}  // namespace jvm_exporter
