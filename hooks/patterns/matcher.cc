#include "hooks/patterns/matcher.h"

#include <pcre2.h>

#include <array>
#include <cstddef>
#include <cstdint>
#include <string>

namespace jvm_exporter::patterns {
namespace {

/// Points to backtrack to, at about 10 ns each.
constexpr std::uint32_t kMaxSteps = 500'000;
/// Bytes that are passed over between callouts, at a few ns each. No subject may be longer.
constexpr std::size_t kMaxScanned = 1'000'000;
constexpr std::uint32_t kMaxHeapKiB = 4096;

/// Without its optimisations, PCRE2's count of steps is a measure of its work.
constexpr std::uint32_t kOptions =
    PCRE2_ANCHORED | PCRE2_DOTALL | PCRE2_NO_AUTO_POSSESS | PCRE2_NO_START_OPTIMIZE | PCRE2_NO_DOTSTAR_ANCHOR;

struct Scanned {
  std::size_t from = 0, total = 0;
};

int CountScanned(pcre2_callout_block* callout, void* data) {
  auto& scanned = *static_cast<Scanned*>(data);
  const std::size_t position = callout->current_position;
  if (callout->callout_number == kCalloutAfter && position > scanned.from) scanned.total += position - scanned.from;
  scanned.from = position;
  return scanned.total > kMaxScanned ? PCRE2_ERROR_CALLOUT : 0;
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

}  // namespace

Matcher::Matcher(const Syntax& syntax, Subjects subjects)
    : code_(Compile(PcreText(syntax.root, subjects), kOptions | (subjects == Subjects::kAny ? PCRE2_UTF : 0)),
            pcre2_code_free) {}

Pattern::Outcome Matcher::Match(std::string_view subject, Groups& groups) const {
  using enum Pattern::Outcome;
  const std::unique_ptr<pcre2_match_data, void (*)(pcre2_match_data*)> data(
      pcre2_match_data_create_from_pattern(code_.get(), nullptr), pcre2_match_data_free);
  const std::unique_ptr<pcre2_match_context, void (*)(pcre2_match_context*)> context(
      pcre2_match_context_create(nullptr), pcre2_match_context_free);
  if (!data || !context || subject.size() > kMaxScanned) return kGaveUp;
  Scanned scanned;
  pcre2_set_callout(context.get(), CountScanned, &scanned);
  pcre2_set_match_limit(context.get(), kMaxSteps);
  pcre2_set_heap_limit(context.get(), kMaxHeapKiB);

  const int result = pcre2_match(code_.get(), reinterpret_cast<PCRE2_SPTR>(subject.data()), subject.size(), 0, 0,
                                 data.get(), context.get());
  if (result <= 0) return result == PCRE2_ERROR_NOMATCH ? kNoMatch : kGaveUp;

  groups.assign(pcre2_get_ovector_count(data.get()), {});
  const PCRE2_SIZE* offsets = pcre2_get_ovector_pointer(data.get());
  for (std::size_t group = 0; group < static_cast<std::size_t>(result); ++group) {
    const PCRE2_SIZE begin = offsets[2 * group], end = offsets[2 * group + 1];
    if (begin != PCRE2_UNSET) groups[group] = {static_cast<std::uint32_t>(begin), static_cast<std::uint32_t>(end)};
  }
  return kMatch;
}

}  // namespace jvm_exporter::patterns
