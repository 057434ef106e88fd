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

/// Only the text for kAny has these.
enum class Callout : std::uint8_t {
  /// Around a part that can pass over any length of text without a point to backtrack to, which is all that PCRE2
  /// counts.
  kScan,
  /// The match can go on only if the rest of the subject has a `<`. Failing here keeps each `(.+), ` that is meant for
  /// a bean's name from trying every comma of a long value, for each comma that the one before it tries.
  kNeedsBracket,
};

/// The tree in PCRE2's syntax, for PCRE2_DOTALL, to match up to the subject's end. It uses nothing that PCRE2 defines
/// otherwise than Java.
std::string PcreText(const Node& root, Subjects subjects);

}  // namespace jvm_exporter::patterns
