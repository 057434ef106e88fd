#pragma once

// The kernel and the JVM both report in lines of words. These take such text apart; results point into it.

#include <cstdint>
#include <optional>
#include <string_view>
#include <vector>

namespace jvm_exporter {

/// The pieces between any of `separators`, without the empty ones.
std::vector<std::string_view> Split(std::string_view text, std::string_view separators = " \t\n");
inline std::vector<std::string_view> Lines(std::string_view text) { return Split(text, "\n"); }

std::string_view Trim(std::string_view text);

/// The number that `text` starts with, after any blanks. Nothing if there is none, or if it is negative or too large.
std::optional<std::int64_t> LeadingCount(std::string_view text);

/// Whether it is a number that a process could have.
inline bool IsPid(std::string_view text) {
  constexpr std::size_t kLongestPid = 9;
  return !text.empty() && text.size() <= kLongestPid && text.find_first_not_of("0123456789") == text.npos;
}

/// The number that follows the first `key` anywhere in `text`.
std::optional<std::int64_t> CountAfter(std::string_view text, std::string_view key);

/// The rest of the first line that starts with `key` and then a blank or a colon, without those.
std::optional<std::string_view> Field(std::string_view text, std::string_view key);
std::optional<std::int64_t> CountField(std::string_view text, std::string_view key);

}  // namespace jvm_exporter
