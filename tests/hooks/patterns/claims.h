#pragma once

#include <algorithm>
#include <cstddef>
#include <optional>
#include <span>
#include <string>
#include <string_view>

#include "hooks/patterns/pattern.h"
#include "hooks/patterns/triage.h"

namespace jvm_exporter::test {

/// "no", or "yes" and each span, as PatternOracle.java has them. Nothing if it gave up.
inline std::optional<std::string> Answer(const Pattern& pattern, std::string_view subject, Groups& groups) {
  const Pattern::Outcome outcome = pattern.Match(subject, groups);
  if (outcome == Pattern::Outcome::kGaveUp) return std::nullopt;
  if (outcome == Pattern::Outcome::kNoMatch) groups.clear();
  std::string answer = groups.empty() ? "no" : "yes";
  for (const auto [begin, end] : groups) answer += ' ' + std::to_string(begin) + '-' + std::to_string(end);
  return answer;
}

/// A tail that shows the verdict to be wrong, if one of `tails` does, or one of them with other digits.
inline std::optional<std::string> Refutation(const Pattern& pattern, const std::string& head, Verdict verdict,
                                             std::span<const std::string> tails) {
  if (verdict == Verdict::kDepends) return std::nullopt;
  std::optional<std::string> fixed;
  Groups groups;
  for (const std::string& tail : tails) {
    std::optional<std::string> answer = Answer(pattern, head + tail, groups);
    if (!answer) continue;
    if (verdict == Verdict::kNever && answer != "no") return tail;
    if (verdict == Verdict::kFixed) {
      if (!groups.empty()) answer->erase(3, answer->find(' ', 4) - 3);
      if (!fixed) fixed = answer;
      const auto past_head = [&](const Span& span) { return &span != groups.data() && span.end > head.size(); };
      if (answer != fixed || std::ranges::any_of(groups, past_head)) return tail;
    }
    for (const char digit : std::string_view(verdict == Verdict::kByShape ? "019" : "")) {
      std::string other = tail;
      std::ranges::replace_if(other, [](char c) { return c >= '0' && c <= '9'; }, digit);
      if (other != tail && Answer(pattern, head + other, groups).value_or(*answer) != answer) return other;
    }
  }
  return std::nullopt;
}

/// Turns any valid UTF-8 into a tail of that kind.
inline std::string AsTail(std::string text, Tail tail) {
  if (tail == Tail::kNothing) return "";
  if (tail == Tail::kText) {
    std::erase_if(text, [](char c) { return c == '<' || c == '>'; });
    return text;
  }
  constexpr std::string_view kAlphabet = "-.E0123456789NaInfitytruels";
  for (char& c : text) {
    if (kAlphabet.find(c) == std::string_view::npos) c = kAlphabet[static_cast<unsigned char>(c) % kAlphabet.size()];
  }
  return text.empty() ? "0" : text;
}

}  // namespace jvm_exporter::test
