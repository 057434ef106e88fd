#pragma once

#include <span>
#include <string>
#include <string_view>

// How words that a user typed are compared, and repeated in a message.

namespace jvm_exporter {

/// Text copied from a web page has these, and YAML does not take them for spaces.
inline constexpr std::string_view kNoBreakSpace = "\xc2\xa0";

std::string_view Trimmed(std::string_view text);

/// Of ASCII letters only, whatever the locale.
std::string LowerCase(std::string_view text);

/// Letters, digits and `_`, and no digit first: the name of a label or of a variable.
bool IsIdentifier(std::string_view text);

/// `text` as a message may show it: short, on one line, and without anything that looks like a password hash or a key,
/// which a slip of indentation can put anywhere.
std::string Printable(std::string_view text);

/// Printable, in quotes.
std::string Quoted(std::string_view text);

/// The remedy for a word that is not among `known`: the nearest of them, or all of them if none is near.
std::string Suggestion(std::string_view word, std::span<const std::string_view> known);

}  // namespace jvm_exporter
