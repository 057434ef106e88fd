#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <deque>
#include <optional>
#include <string>
#include <vector>

#include "hooks/patterns/triage.h"
#include "hooks/rules/compiled_rule.h"
#include "metrics/model/costs.h"

namespace jvm_exporter {

/// For which other values of the same attribute a decision holds. Each is for fewer than the one before.
enum class Hold : std::uint8_t { kAnyPrimitive, kSameShape, kSameText, kNone };

/// What the rules make of a value.
struct Decision {
  Hold hold = Hold::kAnyPrimitive;
  /// The one that took it, and the text that it matched.
  std::optional<std::size_t> rule{};
  std::string subject{};
  std::optional<RuleSample> sample{};
  /// From the rule's `value`, in place of the attribute's.
  std::optional<double> number{};
  /// What is wrong with the rule; otherwise empty.
  std::string defect{};
};

/// The rules of a file, of which the first to match decides. For one thread at a time.
class RuleSet {
 public:
  /// `options` must outlive it.
  explicit RuleSet(const MBeanOptions& options);

  [[nodiscard]] const Rule& rule(std::size_t index) const { return rules_[index].compiled.rule(); }
  [[nodiscard]] std::size_t size() const { return rules_.size(); }
  /// Whether a text can give a sample at all.
  [[nodiscard]] bool takes_texts() const { return takes_texts_; }

  /// False only if no primitive, and no text without `<` and `>`, would give a sample here.
  bool Wants(const Place& place);

  Decision Decide(const Place& place, const Value& value, const Properties& more_labels);

  /// By their time in matching since BeginPass. One whose matches are all remembered takes none.
  [[nodiscard]] Costliest costliest() const;

  /// A pattern that has given up too often in a pass is not tried again before this.
  void BeginPass();

 private:
  struct Entry {
    CompiledRule compiled;
    /// Its place among the rules of its wording.
    std::size_t index = 0;
    int times_given_up = 0;
    std::chrono::nanoseconds spent{};
  };

  /// Rules with `attrNameSnakeCase` or `cache` see a subject of their own, so there are four wordings.
  struct Wording {
    std::optional<Triage> triage;
    /// For the value in hand.
    std::string subject;
    std::size_t head_size = 0;
    std::span<const Verdict> verdicts;
  };

  static std::size_t WordingOf(const Rule& rule) { return (rule.snake_case ? 1 : 0) + (rule.cache ? 2 : 0); }
  /// `text` is the value's. Returns the wording, which is judged when it is first needed after Forget.
  Wording& Judged(const Rule& rule, const Place& place, std::string_view text, Tail tail);
  void Forget();
  static void Apply(const CompiledRule& rule, const CompiledRule::Match& match, bool is_text, Decision& decision);

  std::deque<Entry> rules_;
  std::array<Wording, 4> wordings_;
  bool takes_texts_ = false;
  Groups groups_;
};

/// As in "rules[3]".
std::string NameOfRule(std::size_t index);

}  // namespace jvm_exporter
