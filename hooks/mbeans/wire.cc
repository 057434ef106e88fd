#include "hooks/mbeans/wire.h"

#include <bit>
#include <stdexcept>
#include <unordered_set>
#include <utility>

#include "metrics/model/text.h"

namespace jvm_exporter {

namespace {

[[noreturn, gnu::noinline]] void FailAsCutShort() { throw std::runtime_error("the reader's answer is cut short"); }

}  // namespace

inline std::u16string_view Wire::Take(std::size_t count) {
  if (count > rest_.size()) FailAsCutShort();
  const std::u16string_view taken(rest_.begin(), rest_.begin() + count);
  rest_.remove_prefix(count);
  return taken;
}

Wire::Record Wire::TakeRecord() {
  const std::u16string_view chars = Take(3);
  return {chars[0], static_cast<std::int32_t>(chars[1] | std::uint32_t{chars[2]} << 16)};
}

std::uint64_t Wire::TakeBits() {
  const std::u16string_view chars = Take(4);
  return chars[0] | std::uint64_t{chars[1]} << 16 | std::uint64_t{chars[2]} << 32 | std::uint64_t{chars[3]} << 48;
}

std::optional<std::string> Wire::TakeText() {
  const auto [tag, length] = TakeRecord();
  return tag == '0' ? std::nullopt : std::optional(ValidText(Take(length)));
}

std::shared_ptr<const Attributes> Wire::TakeAttributes(Descriptions& known) {
  Wire again = *this;
  while (rest_.starts_with('a')) {
    TakeRecord();
    for (int text = 0; text < 3; ++text) Take(TakeRecord().number);
  }
  again.rest_.remove_suffix(rest_.size());
  if (const auto found = known.find(again.rest_); found != known.end()) return found->second;
  const auto attributes = std::make_shared<Attributes>();
  const std::u16string key(again.rest_);
  while (!again.at_end()) {
    again.TakeRecord();
    attributes->push_back({again.TakeText().value_or(""), again.TakeText().value_or(""), again.TakeText()});
  }
  std::unordered_set<std::string_view> later;
  for (auto one = attributes->rbegin(); one != attributes->rend(); ++one)
    one->is_superseded = !later.insert(one->name).second;
  return known[key] = attributes;
}

std::shared_ptr<const Nesting> Wire::TakeNesting() {
  auto nesting = std::make_shared<Nesting>(Nesting{TakeText().value_or(""), TakeText()});
  for (std::int32_t left = TakeRecord().number; left > 0; --left) nesting->keys.push_back(TakeText().value_or(""));
  for (std::int32_t left = TakeRecord().number; left > 0; left -= 3) {
    nesting->indexes.push_back({TakeText().value_or(""), TakeText(), TakeText().value_or("null")});
  }
  return nesting;
}

void Wire::TakePayload(char16_t tag, Finding& finding) {
  using enum Value::Kind;
  Value& value = finding.value;
  if (tag == 'l' || tag == 'b') {
    value.kind = tag == 'l' ? kWhole : kBoolean;
    value.whole = static_cast<std::int64_t>(TakeBits());
    value.number = static_cast<double>(value.whole);
  } else if (tag == 'd' || tag == 'f' || tag == 'n') {
    value.kind = tag == 'd' ? kDouble : tag == 'f' ? kFloat : kNumber;
    value.number = std::bit_cast<double>(TakeBits());
  } else if (tag != 't') {
    finding.what = tag == '='   ? Finding::What::kLabel
                   : tag == '!' ? Finding::What::kError
                                : Finding::What::kUnsupported;
  }
  if (!value.is_primitive() && tag != '?') value.text = TakeText().value_or("null");
}

void Wire::TakeAnswer(Descriptions& known, Answer& answer) {
  answer.attributes.reset();
  answer.was_read = false;
  answer.took.reset();
  answer.findings.clear();
  std::shared_ptr<const Nesting> nesting;
  while (true) {
    const auto [tag, number] = TakeRecord();
    if (tag == '.') {
      answer.slot = number;
      return;
    }
    if (tag == 'V') {
      answer.was_read = true;
    } else if (tag == 'T') {
      answer.took = std::chrono::microseconds(number);
    } else if (tag == '(') {
      nesting = TakeNesting();
    } else if (tag == 'F' || tag == 'D') {
      answer.edition = number;
      answer.is_fixed = tag == 'F';
      answer.attributes = TakeAttributes(known);
    } else {
      answer.findings.push_back({.attribute = number, .nesting = std::exchange(nesting, nullptr)});
      TakePayload(tag, answer.findings.back());
    }
  }
}

}  // namespace jvm_exporter
