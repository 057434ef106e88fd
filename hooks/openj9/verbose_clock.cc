#include "hooks/openj9/verbose_clock.h"

#include <algorithm>
#include <charconv>
#include <ctime>

namespace jvm_exporter {

WallTime VerboseClock::Read(std::string_view timestamp) {
  constexpr std::string_view kShape = "0000-00-00T00:00:00.000";
  constexpr std::size_t kMinuteLength = 16;
  const auto fits = [](char c, char shape) { return shape == '0' ? c >= '0' && c <= '9' : c == shape; };
  if (!std::ranges::equal(timestamp, kShape, fits)) return last_;
  const auto field = [timestamp](std::size_t start, std::size_t length) {
    int value = 0;
    std::from_chars(timestamp.begin() + start, timestamp.begin() + start + length, value);
    return value;
  };

  if (timestamp.substr(0, kMinuteLength) != minute_text_) {
    // WallTime ends in 2262.
    if (field(0, 4) < 1970 || field(0, 4) > 2200) return last_;
    std::tm parts{.tm_min = field(14, 2),
                  .tm_hour = field(11, 2),
                  .tm_mday = field(8, 2),
                  .tm_mon = field(5, 2) - 1,
                  .tm_year = field(0, 4) - 1900,
                  .tm_isdst = -1};
    minute_ = std::chrono::system_clock::from_time_t(std::mktime(&parts));
    minute_text_ = timestamp.substr(0, kMinuteLength);
  }
  last_ = minute_ + std::chrono::seconds(field(17, 2)) + std::chrono::milliseconds(field(20, 3));
  return last_;
}

}  // namespace jvm_exporter
