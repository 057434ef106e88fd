#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "hooks/patterns/syntax.h"

namespace jvm_exporter::patterns {

enum class Subjects : std::uint8_t {
  /// ASCII without a line break. PCRE2 then needs no UTF mode, and skips over `.*` in one step.
  kPlain,
  kAny,
};

bool IsPlain(std::string_view subject);

/// The tree in PCRE2's syntax, for PCRE2_DOTALL, to match up to the subject's end. It uses nothing that PCRE2 defines
/// otherwise than Java. For kAny, there is a callout before and after each part that can pass over any length of text
/// without leaving a point to backtrack to, which is all that PCRE2's own limit counts.
std::string PcreText(const Node& root, Subjects subjects);

inline constexpr std::uint32_t kCalloutBefore = 1, kCalloutAfter = 2;

}  // namespace jvm_exporter::patterns
