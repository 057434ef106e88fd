#include "hooks/rules/rule_set.h"

#include <algorithm>
#include <stdexcept>

namespace jvm_exporter {
namespace {

constexpr int kMostTimesGivenUp = 10;

Hold HoldOf(Verdict verdict) {
  return verdict <= Verdict::kFixed     ? Hold::kAnyPrimitive
         : verdict == Verdict::kByShape ? Hold::kSameShape
                                        : Hold::kSameText;
}

}  // namespace

RuleSet::RuleSet(const MBeanOptions& options) {
  std::array<std::vector<const Pattern*>, 4> patterns;
  for (const Rule& rule : options.rules) {
    auto& of_its_wording = patterns.at(WordingOf(rule));
    const CompiledRule& compiled = rules_.emplace_back(Entry{{rule, options}, of_its_wording.size()}).compiled;
    of_its_wording.push_back(compiled.pattern());
    takes_texts_ = takes_texts_ || compiled.has_value();
  }
  for (std::size_t i = 0; i < patterns.size(); ++i) {
    if (!patterns.at(i).empty()) wordings_.at(i).triage.emplace(patterns.at(i));
  }
}

void RuleSet::BeginPass() {
  for (Entry& entry : rules_) {
    entry.times_given_up = 0;
    entry.spent = {};
  }
}

Costliest RuleSet::costliest() const {
  Costliest costliest;
  for (std::size_t i = 0; i < rules_.size(); ++i) {
    if (rules_[i].spent.count() > 0) costliest.Note(NameOfRule(i), rules_[i].spent);
  }
  return costliest;
}

void RuleSet::Forget() {
  for (Wording& wording : wordings_) wording.verdicts = {};
}

RuleSet::Wording& RuleSet::Judged(const Rule& rule, const Place& place, std::string_view text, Tail tail) {
  Wording& wording = wordings_.at(WordingOf(rule));
  if (!wording.verdicts.empty() || !wording.triage) return wording;
  wording.subject = place.Head(rule.snake_case);
  wording.head_size = wording.subject.size();
  wording.subject += rule.cache ? "<cache>" : text;
  const bool is_whole = rule.cache || tail == Tail::kNothing;
  const std::string_view known = std::string_view(wording.subject).substr(0, is_whole ? text.npos : wording.head_size);
  wording.verdicts = wording.triage->Judge(known, is_whole ? Tail::kNothing : tail);
  return wording;
}

bool RuleSet::Wants(const Place& place) {
  for (const Tail tail : {Tail::kPrimitive, Tail::kText}) {
    Forget();
    for (const Entry& entry : rules_) {
      if (tail == Tail::kText && !entry.compiled.has_value()) continue;
      if (Judged(entry.compiled.rule(), place, "", tail).verdicts[entry.index] != Verdict::kNever) return true;
    }
  }
  return false;
}

Decision RuleSet::Decide(const Place& place, const Value& value, const Properties& more_labels) {
  Forget();
  const std::string text = value.ToString();
  Decision decision{.hold = value.is_primitive() ? Hold::kAnyPrimitive : Hold::kSameText};
  for (std::size_t i = 0; i < rules_.size(); ++i) {
    auto& [compiled, index, times_given_up, spent] = rules_[i];
    const bool sees_value = !compiled.rule().cache;
    const Wording& wording =
        Judged(compiled.rule(), place, text, value.is_primitive() ? Tail::kPrimitive : Tail::kNothing);
    if (wording.verdicts[index] == Verdict::kNever) continue;
    if (sees_value) decision.hold = std::max(decision.hold, HoldOf(wording.verdicts[index]));
    const auto began = std::chrono::steady_clock::now();
    const Pattern::Outcome outcome =
        times_given_up < kMostTimesGivenUp ? compiled.Try(wording.subject, groups_) : Pattern::Outcome::kGaveUp;
    spent += std::chrono::steady_clock::now() - began;
    if (outcome == Pattern::Outcome::kNoMatch) continue;
    decision.rule = i;
    decision.subject = wording.subject;
    if (outcome == Pattern::Outcome::kGaveUp) {
      // A later rule would take what may be this one's.
      decision.hold = times_given_up++ < kMostTimesGivenUp ? Hold::kSameText : Hold::kNone;
      decision.defect = "its pattern takes too long: look for a repeat inside a repeat";
    } else if (decision.defect = compiled.defect(); decision.defect.empty()) {
      if (sees_value && compiled.Reach(groups_) > wording.head_size) decision.hold = Hold::kSameText;
      Apply(compiled, {place, wording.subject, groups_, more_labels}, value.kind == Value::Kind::kText, decision);
    }
    break;
  }
  return decision;
}

void RuleSet::Apply(const CompiledRule& rule, const CompiledRule::Match& match, bool is_text, Decision& decision) {
  decision.number = rule.ValueOf(match);
  if (!decision.number && (is_text || rule.has_value())) return;
  try {
    decision.sample = rule.SampleOf(match);
  } catch (const std::invalid_argument& error) {
    decision.defect = error.what();
  }
}

std::string NameOfRule(std::size_t index) { return "rules[" + std::to_string(index) + "]"; }

}  // namespace jvm_exporter
