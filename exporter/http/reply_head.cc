#include "exporter/http/reply_head.h"

#include <algorithm>
#include <stdexcept>
#include <vector>

#include "exporter/config/wording.h"
#include "hooks/process/fields.h"

namespace jvm_exporter {
namespace {

using namespace std::chrono;

/// Seconds, or a date as in "Sun, 06 Nov 1994 08:49:37 GMT".
seconds ParseRetryAfter(std::string_view text, WallTime now) {
  const std::vector<std::string_view> words = Split(text, " :");
  if (words.size() != 8) return seconds(LeadingCount(text).value_or(0));
  const auto number = [&](std::size_t i) { return static_cast<int>(LeadingCount(words[i].substr(0, 4)).value_or(0)); };
  const auto month =
      static_cast<int>(std::string_view("janfebmaraprmayjunjulaugsepoctnovdec").find(words[2]) / 3 % 13 + 1);
  const year_month_day date = year(number(3)) / month / number(1);
  if (!date.ok()) return {};
  return sys_days(date) + hours(number(4)) + minutes(number(5)) + seconds(number(6)) - floor<seconds>(now);
}

}  // namespace

std::optional<ReplyHead> ParseReplyHead(std::string_view reply, WallTime now) {
  constexpr std::string_view kStart = "HTTP/1.", kEnd = "\r\n\r\n", kRetryAfter = "\nretry-after:";
  while (true) {
    if (!kStart.starts_with(reply.substr(0, kStart.size()))) throw std::runtime_error("its answer is not HTTP/1");
    const std::size_t end = reply.find(kEnd);
    if (end == reply.npos) return std::nullopt;
    const std::string head = LowerCase(reply.substr(0, end + 2));
    const auto status = static_cast<int>(LeadingCount(head.substr(kStart.size() + 1, 4)).value_or(0));
    reply.remove_prefix(end + kEnd.size());
    if (status / 100 == 1) continue;
    const std::size_t at = head.find(kRetryAfter);
    if (at == head.npos) return ReplyHead{status};
    const std::string_view rest = std::string_view(head).substr(at + kRetryAfter.size());
    return ReplyHead{
        status, std::clamp(ParseRetryAfter(rest.substr(0, rest.find('\r')), now), 0s, ReplyHead::kLongestRetryAfter)};
  }
}

}  // namespace jvm_exporter
