#include "exporter/config/values.h"

#include <arpa/inet.h>

#include <algorithm>
#include <charconv>
#include <cmath>
#include <optional>
#include <span>

namespace jvm_exporter {
namespace {

struct Scale {
  std::string_view unit;
  std::int64_t factor;
};

constexpr Scale kSizes[] = {{"TiB", 1LL << 40}, {"GiB", 1 << 30}, {"MiB", 1 << 20}, {"KiB", 1 << 10}, {"B", 1}};
constexpr Scale kDurations[] = {{"d", 86'400'000}, {"h", 3'600'000}, {"m", 60'000}, {"s", 1000}, {"ms", 1}};
/// Below this a number without a unit is more likely a fraction, a percentage or megabytes than bytes.
constexpr double kLeastBareSize = 1024;
constexpr double kMostBytes = 0x1p60;
constexpr std::int64_t kMostPorts = 1024;

[[noreturn]] void Refuse(std::string_view text, const std::string& problem) {
  throw std::invalid_argument(Quoted(text) + " " + problem);
}

/// Takes an unsigned decimal number, and the blanks after it, off the front of `text`.
std::optional<double> TakeNumber(std::string_view& text) {
  const std::string_view digits = text.substr(0, text.find_first_not_of("0123456789."));
  double number = 0;
  const auto [end, error] = std::from_chars(digits.data(), digits.data() + digits.size(), number);
  if (error != std::errc() || end != digits.data() + digits.size()) return std::nullopt;
  text = Trimmed(text.substr(digits.size()));
  return number;
}

/// In the largest unit that leaves it whole.
std::string InUnits(std::int64_t amount, std::span<const Scale> scales) {
  const auto whole = std::ranges::find_if(scales, [&](const Scale& scale) { return amount % scale.factor == 0; });
  const Scale& scale = amount == 0 ? scales.back() : *whole;
  return std::to_string(amount / scale.factor) + std::string(scale.unit);
}

/// For "m", "mb", "mi" and "mib" alike.
std::optional<std::int64_t> SizeFactor(const std::string& unit) {
  if (unit.empty()) return 1;
  for (const Scale& scale : kSizes) {
    const std::string full = LowerCase(scale.unit);
    if (full.starts_with(unit) || (scale.factor > 1 && unit == full.substr(0, 1) + "b")) return scale.factor;
  }
  return std::nullopt;
}

bool IsIpv6(const std::string& host) {
  in6_addr unused{};
  return inet_pton(AF_INET6, host.substr(0, host.find('%')).c_str(), &unused) == 1;
}

bool IsHostName(std::string_view host) {
  return LowerCase(host).find_first_not_of("abcdefghijklmnopqrstuvwxyz0123456789.-_") == std::string::npos;
}

}  // namespace

bool ParseSwitch(std::string_view text) {
  const std::string word = LowerCase(text);
  if (word == "true" || word == "yes" || word == "on") return true;
  if (word == "false" || word == "no" || word == "off") return false;
  Refuse(text, "is not a switch: write true or false");
}

std::int64_t ParseCount(std::string_view text, std::int64_t least, std::int64_t most) {
  std::int64_t count = 0;
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), count);
  if (error == std::errc() && end == text.data() + text.size() && count >= least && count <= most) return count;
  Refuse(text, "cannot be used: write a whole number from " + std::to_string(least) + " to " + std::to_string(most));
}

std::variant<Percent, Bytes> ParseLimit(std::string_view text) {
  std::string_view unit = text;
  const std::optional<double> number = TakeNumber(unit);
  if (number && unit == "%") {
    if (*number > 100) Refuse(text, "is more than the pool can hold: write at most 100%");
    return Percent{*number};
  }
  const std::optional<std::int64_t> factor = SizeFactor(LowerCase(unit));
  if (!number || !factor) Refuse(text, "is not a limit: write a percentage such as 90%, or a size such as 1.5GiB");
  if (unit.empty() && (*number < kLeastBareSize || text.find('.') != std::string_view::npos)) {
    Refuse(text, "is ambiguous: add a unit, as in 90% or 512MiB");
  }
  const double bytes = *number * static_cast<double>(*factor);
  if (bytes > kMostBytes) Refuse(text, "is too large: write a size that memory can have");
  return static_cast<Bytes>(bytes);
}

std::string LimitText(const std::variant<Percent, Bytes>& limit) {
  const auto* percent = std::get_if<Percent>(&limit);
  if (percent == nullptr) return InUnits(std::get<Bytes>(limit), kSizes);
  std::array<char, 400> digits{};
  return std::string(digits.data(),
                     std::to_chars(digits.begin(), digits.end(), percent->value, std::chars_format::fixed).ptr) +
         "%";
}

std::chrono::milliseconds ParseDuration(std::string_view text, std::chrono::milliseconds least,
                                        std::chrono::milliseconds most) {
  const std::string lower = LowerCase(text);
  std::string_view rest = lower;
  double total = 0;
  do {
    const std::optional<double> number = TakeNumber(rest);
    const std::string_view unit = rest.substr(0, rest.find_first_of("0123456789 "));
    const auto* scale = std::ranges::find(kDurations, unit, &Scale::unit);
    if (!number || scale == std::end(kDurations)) Refuse(text, "is not a duration: write it as 500ms, 30s, 5m or 1h");
    total += *number * static_cast<double>(scale->factor);
    rest = Trimmed(rest.substr(unit.size()));
  } while (!rest.empty());
  if (total < static_cast<double>(least.count()) || total > static_cast<double>(most.count())) {
    Refuse(text, "is out of range: write from " + DurationText(least) + " to " + DurationText(most));
  }
  return std::chrono::milliseconds(std::llround(total));
}

std::string DurationText(std::chrono::milliseconds duration) { return InUnits(duration.count(), kDurations); }

bool IsPortOrRange(std::string_view text) {
  return !text.empty() && text.find_first_not_of("0123456789-") == text.npos && !text.starts_with('-') &&
         !text.ends_with('-') && std::ranges::count(text, '-') <= 1;
}

ListenAddress ParseListenAddress(std::string_view text) {
  const std::size_t colon = text.rfind(':');
  std::string host(colon == std::string_view::npos ? "" : text.substr(0, colon));
  const std::string_view port = text.substr(colon + 1);
  const bool bracketed = host.starts_with('[') && host.ends_with(']');
  if (bracketed) host = host.substr(1, host.size() - 2);
  if (!(bracketed ? IsIpv6(host) : IsHostName(host)) || !IsPortOrRange(port)) {
    Refuse(text, "is not an address: write a port or host:port, as in 9404, 127.0.0.1:9404 or [::1]:9404");
  }
  try {
    const std::size_t dash = port.find('-');
    if (dash == port.npos) return {host, static_cast<std::uint16_t>(ParseCount(port, 0, UINT16_MAX))};
    const std::int64_t first = ParseCount(port.substr(0, dash), 1, UINT16_MAX);
    const std::int64_t last =
        ParseCount(port.substr(dash + 1), first, std::min<std::int64_t>(first + kMostPorts - 1, UINT16_MAX));
    return {host, static_cast<std::uint16_t>(first), static_cast<std::uint16_t>(last)};
  } catch (const std::invalid_argument& error) {
    throw std::invalid_argument(std::string("the port ") + error.what());
  }
}

}  // namespace jvm_exporter
