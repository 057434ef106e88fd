#pragma once

#include <chrono>
#include <optional>
#include <string_view>

#include "metrics/model/units.h"

namespace jvm_exporter {

/// What a push needs to know of an answer.
struct ReplyHead {
  static constexpr std::chrono::seconds kLongestRetryAfter = std::chrono::hours(1);

  int status = 0;
  std::chrono::seconds retry_after{};
};

/// Nothing until `reply` has the whole head of a final answer. Throws std::runtime_error if it is not HTTP.
std::optional<ReplyHead> ParseReplyHead(std::string_view reply, WallTime now);

}  // namespace jvm_exporter
