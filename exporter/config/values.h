#pragma once

#include <array>
#include <chrono>
#include <cstdint>
#include <stdexcept>
#include <string>
#include <string_view>
#include <variant>

#include "exporter/config/listen_address.h"
#include "exporter/config/wording.h"
#include "metrics/heap/threshold_spec.h"

// Single values as people type them. Each parser throws std::invalid_argument with the remedy.

namespace jvm_exporter {

bool ParseSwitch(std::string_view text);

/// Decimal, whatever zeros it starts with.
std::int64_t ParseCount(std::string_view text, std::int64_t least, std::int64_t most);

/// "90%", or a size in powers of 1024 as for -Xmx.
std::variant<Percent, Bytes> ParseLimit(std::string_view text);
std::string LimitText(const std::variant<Percent, Bytes>& limit);

/// "250ms", "1.5s", "1m30s".
std::chrono::milliseconds ParseDuration(std::string_view text, std::chrono::milliseconds least,
                                        std::chrono::milliseconds most);
std::string DurationText(std::chrono::milliseconds duration);

/// By its form alone, as in "9404" or "9404-9420".
bool IsPortOrRange(std::string_view text);
/// "9404", ":9404", "host:9404" or "[::1]:9404", each also with a range of ports.
ListenAddress ParseListenAddress(std::string_view text);

/// The enumerator whose name, in any letter case, is `text`. `names` are in the order of the enumerators.
template <typename Enum, std::size_t N>
Enum ParseChoice(std::string_view text, const std::array<std::string_view, N>& names) {
  for (std::size_t i = 0; i < N; ++i) {
    if (LowerCase(text) == LowerCase(names[i])) return static_cast<Enum>(i);
  }
  throw std::invalid_argument(Quoted(text) + " is not known: " + Suggestion(text, names));
}

}  // namespace jvm_exporter
