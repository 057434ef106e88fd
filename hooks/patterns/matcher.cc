#include "hooks/patterns/matcher.h"

#include <pcre2.h>

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <string>

#include "hooks/patterns/pcre_text.h"
#include "hooks/patterns/simplify.h"

namespace jvm_exporter::patterns {
namespace {

using enum Pattern::Outcome;

/// A step is a point to backtrack to, and costs about 10 ns.
constexpr std::size_t kMaxSteps = 500'000;
/// A pattern that can read more characters than this in one step gets fewer steps.
constexpr std::size_t kUsualRun = 128;
/// Bytes that are passed over without a step, at about 1 ns each. No subject may be longer.
constexpr std::size_t kMaxScanned = 1'000'000;
constexpr std::uint32_t kMaxHeapKiB = 4096;

/// Without its optimisations, PCRE2's count of steps is a measure of its work.
constexpr std::uint32_t kOptions =
    PCRE2_ANCHORED | PCRE2_DOTALL | PCRE2_NO_AUTO_POSSESS | PCRE2_NO_START_OPTIMIZE | PCRE2_NO_DOTSTAR_ANCHOR;

struct Progress {
  /// Just after the subject's last `<`, or 0.
  std::size_t brackets_end;
  std::size_t position = 0, scanned = 0;
};

/// Returns 0 to go on, 1 to backtrack, or an error.
int OnCallout(pcre2_callout_block* block, void* data) {
  auto& progress = *static_cast<Progress*>(data);
  const std::size_t position = block->current_position;
  if (static_cast<Callout>(block->callout_number) == Callout::kNeedsBracket)
    return position < progress.brackets_end ? 0 : 1;
  if (position > progress.position) progress.scanned += position - progress.position;
  progress.position = position;
  return progress.scanned > kMaxScanned ? PCRE2_ERROR_CALLOUT : 0;
}

/// At least the characters that it can read between two steps, other than between callouts.
std::size_t LongestRun(const Node& node) {
  std::size_t run = node.kind == Node::Kind::kSet ? 1 : 0;
  for (const Node& child : node.children) {
    run = node.kind == Node::Kind::kAlternation ? std::max(run, LongestRun(child)) : run + LongestRun(child);
  }
  return run * std::max<std::size_t>(node.min, 1);
}

pcre2_code* Compile(const std::string& text, std::uint32_t options) {
  int error = 0;
  PCRE2_SIZE offset = 0;
  pcre2_code* code =
      pcre2_compile(reinterpret_cast<PCRE2_SPTR>(text.data()), text.size(), options, &error, &offset, nullptr);
  if (code != nullptr) return code;
  std::array<char, 128> message{};
  pcre2_get_error_message(error, reinterpret_cast<PCRE2_UCHAR*>(message.data()), message.size());
  Refuse(std::string("a form that PCRE2 cannot take (") + message.data() + ")");
}

Pattern::Outcome Run(const pcre2_code& code, std::size_t steps, std::string_view subject, Groups& groups) {
  const std::unique_ptr<pcre2_match_data, void (*)(pcre2_match_data*)> data(
      pcre2_match_data_create_from_pattern(&code, nullptr), pcre2_match_data_free);
  const std::unique_ptr<pcre2_match_context, void (*)(pcre2_match_context*)> context(
      pcre2_match_context_create(nullptr), pcre2_match_context_free);
  if (!data || !context) return kGaveUp;
  Progress progress{.brackets_end = subject.rfind('<') + 1};
  pcre2_set_callout(context.get(), OnCallout, &progress);
  pcre2_set_match_limit(context.get(), static_cast<std::uint32_t>(steps));
  pcre2_set_heap_limit(context.get(), kMaxHeapKiB);

  const int result =
      pcre2_match(&code, reinterpret_cast<PCRE2_SPTR>(subject.data()), subject.size(), 0, 0, data.get(), context.get());
  if (result <= 0) return result == PCRE2_ERROR_NOMATCH ? kNoMatch : kGaveUp;

  groups.assign(pcre2_get_ovector_count(data.get()), {});
  const PCRE2_SIZE* offsets = pcre2_get_ovector_pointer(data.get());
  for (std::size_t group = 0; group < static_cast<std::size_t>(result); ++group) {
    const PCRE2_SIZE begin = offsets[2 * group], end = offsets[2 * group + 1];
    if (begin != PCRE2_UNSET) groups[group] = {static_cast<std::uint32_t>(begin), static_cast<std::uint32_t>(end)};
  }
  return kMatch;
}

}  // namespace

Matcher::Matcher(const Node& root)
    : quick_(Compile(PcreText(WithStrides(root), Subjects::kPlain), kOptions), pcre2_code_free),
      careful_(Compile(PcreText(root, Subjects::kAny), kOptions | PCRE2_UTF), pcre2_code_free),
      careful_steps_(kMaxSteps * kUsualRun / std::max(LongestRun(root), kUsualRun)) {}

Pattern::Outcome Matcher::Match(std::string_view subject, Groups& groups) const {
  if (subject.size() > kMaxScanned) return kGaveUp;
  if (IsPlain(subject)) {
    // Each step may pass over the whole subject.
    const Pattern::Outcome outcome = Run(*quick_, kMaxScanned / std::max(subject.size(), kUsualRun), subject, groups);
    if (outcome != kGaveUp) return outcome;
  }
  return Run(*careful_, careful_steps_, subject, groups);
}

}  // namespace jvm_exporter::patterns
