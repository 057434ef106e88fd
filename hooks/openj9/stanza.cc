#include "hooks/openj9/stanza.h"

#include <algorithm>
#include <array>
#include <charconv>

namespace jvm_exporter {
namespace {

using enum Stanza::Kind;

struct StanzaName {
  std::string_view name;
  Stanza::Kind kind;
};

constexpr auto kStanzaNames = std::to_array<StanzaName>({
    {"af-end", kAfEnd},
    {"af-start", kAfStart},
    {"allocation-stats", kAllocationStats},
    {"allocation-unsatisfied", kAllocationUnsatisfied},
    {"concurrent-aborted", kConcurrentAborted},
    {"concurrent-collection-start", kConcurrentFinal},
    {"concurrent-end", kConcurrentEnd},
    {"concurrent-global-final", kConcurrentFinal},
    {"concurrent-halted", kConcurrentHalted},
    {"concurrent-kickoff", kConcurrentKickoff},
    {"cycle-end", kCycleEnd},
    {"cycle-start", kCycleStart},
    {"exclusive-end", kExclusiveEnd},
    {"exclusive-start", kExclusiveStart},
    {"gc-end", kGcEnd},
    {"gc-op", kGcOp},
    {"gc-start", kGcStart},
    {"heap-resize", kHeapResize},
    {"initialized", kInitialized},
    {"percolate-collect", kPercolateCollect},
    {"sys-start", kSysStart},
});
constexpr std::size_t kLongestName = 32;

// OMR prints unsigned differences, so a clock that steps back gives nearly 2^64. These bounds keep that out of the
// sums.
constexpr std::uint64_t kLargestNumber = std::uint64_t{1} << 46;
constexpr std::uint64_t kLongestMilliseconds = 86'400'000;

std::optional<std::int64_t> ParseDigits(std::string_view text, int base, std::uint64_t most) {
  std::uint64_t value = 0;
  const auto [end, error] = std::from_chars(text.begin(), text.end(), value, base);
  if (error != std::errc() || end != text.end() || value > most) return std::nullopt;
  return static_cast<std::int64_t>(value);
}

constexpr bool IsInName(char c) { return (c >= 'a' && c <= 'z') || c == '-'; }

}  // namespace

std::string_view Element::Text(std::string_view key) const {
  std::string_view rest = packed_;
  const auto next = [&rest] {
    const std::string_view field = rest.substr(0, rest.find('\0'));
    rest.remove_prefix(std::min(field.size() + 1, rest.size()));
    return field;
  };
  for (next(); !rest.empty(); next()) {
    if (next() == key) return next();
  }
  return {};
}

std::optional<std::int64_t> Element::Number(std::string_view key) const {
  const std::string_view text = Text(key);
  const bool hexadecimal = text.starts_with("0x");
  return ParseDigits(text.substr(hexadecimal ? 2 : 0), hexadecimal ? 16 : 10, kLargestNumber);
}

std::optional<std::chrono::nanoseconds> Element::Duration(std::string_view key) const {
  const std::string_view text = Text(key);
  const std::size_t point = std::min(text.find('.'), text.size());
  std::array fraction = {'0', '0', '0', '0', '0', '0'};
  if (point < text.size()) text.copy(fraction.data(), fraction.size(), point + 1);
  const auto milliseconds = ParseDigits(text.substr(0, point), 10, kLongestMilliseconds);
  const auto nanoseconds = ParseDigits({fraction.data(), fraction.size()}, 10, kLargestNumber);
  if (!milliseconds || !nanoseconds) return std::nullopt;
  return std::chrono::milliseconds(*milliseconds) + std::chrono::nanoseconds(*nanoseconds);
}

Element Stanza::Find(std::string_view name) const {
  const auto found = std::ranges::find(elements, name, &Element::name);
  return found != elements.end() ? *found : Element("");
}

std::optional<Opening> FindOpening(std::string_view text, std::size_t from) {
  for (std::size_t at = text.find('<', from); at != std::string_view::npos; at = text.find('<', at + 1)) {
    const std::string_view rest = text.substr(at + 1, kLongestName);
    const std::string_view name(rest.begin(), std::ranges::find_if_not(rest, IsInName));
    if (name.size() == rest.size() && rest.size() < kLongestName) return Opening{at, std::nullopt};
    const auto* known = std::ranges::find(kStanzaNames, name, &StanzaName::name);
    if (known != kStanzaNames.end()) return Opening{at, known->kind};
  }
  return std::nullopt;
}

}  // namespace jvm_exporter
