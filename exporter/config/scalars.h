#pragma once

#include <array>
#include <chrono>
#include <span>

#include "exporter/config/declaration.h"
#include "exporter/config/values.h"

// The kinds of single value that keys share.

namespace jvm_exporter {

/// As it is written, blanks in quotes included.
Declared<std::string> AnyText();
/// The same, but it may be empty or have many lines.
Declared<std::string> VerbatimText();
/// Made absolute. A relative one starts from the file's own folder.
Declared<std::string> FilePath();
Declared<bool> OnOrOff();
Declared<std::int64_t> Count(std::int64_t least, std::int64_t most);
Declared<std::chrono::milliseconds> Duration(std::chrono::milliseconds least, std::chrono::milliseconds most);

Shape ChoiceShape(std::span<const std::string_view> names);

/// `names` are in the order of the enumerators.
template <typename Enum, std::size_t N>
Declared<Enum> Choice(const std::array<std::string_view, N>& names) {
  return Scalar<Enum>(
      ChoiceShape(names), [names](const std::string& text) { return ParseChoice<Enum>(text, names); },
      [names](Enum value) { return names.at(static_cast<std::size_t>(value)); });
}

}  // namespace jvm_exporter
