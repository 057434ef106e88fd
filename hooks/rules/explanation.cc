#include "hooks/rules/explanation.h"

#include <algorithm>
#include <utility>

namespace jvm_exporter {
namespace {

constexpr std::size_t kMostEntries = 100'000;
constexpr std::size_t kLongestLine = 2'000;

/// A bean's text must not start a line of its own, or move a terminal's cursor.
std::string Line(std::string text) {
  if (text.size() > kLongestLine) text.replace(text.find_last_of(" ,<>", kLongestLine) + 1, text.npos, "...");
  std::ranges::replace_if(text, [](unsigned char c) { return c < ' ' || c == 0x7f; }, '?');
  return text + '\n';
}

}  // namespace

void Explanation::Keep(Entry entry) {
  if (entry.subject.find(filter_) == std::string::npos) return;
  if (entries_.size() < kMostEntries) {
    entries_.push_back(std::move(entry));
  } else {
    ++left_out_;
  }
}

void Explanation::Add(std::string subject, const Decision& decision, const SeriesTable::Series* series) {
  if (!decision.rule) return AddNothing(std::move(subject), "no rule matches");
  ++takings_[*decision.rule];
  std::string rule = NameOfRule(*decision.rule) + (decision.subject != subject ? ", as " + decision.subject : "");
  std::string why = !decision.defect.empty() ? decision.defect
                    : decision.sample        ? "there are too many series"
                                             : "the value is no number, or the name is empty";
  Keep({std::move(subject), std::move(rule), std::move(why), series});
}

void Explanation::AddNothing(std::string head, std::string why) { Keep({std::move(head), "", std::move(why)}); }

std::string Explanation::Text(const RuleSet& rules) const {
  std::vector<const Entry*> sorted;
  sorted.reserve(entries_.size());
  for (const Entry& entry : entries_) sorted.push_back(&entry);
  std::ranges::sort(sorted, {}, &Entry::subject);
  std::string text;
  for (const Entry* entry : sorted) {
    text += Line(entry->subject);
    if (!entry->rule.empty()) text += Line("  rule:   " + entry->rule);
    const SeriesTable::Series* series = entry->series;
    const std::string described = series != nullptr ? SeriesTable::Describe(*series) : "none: " + entry->why;
    const bool is_shown = series != nullptr && !described.starts_with("none");
    text +=
        Line("  series: " + described + (is_shown ? " " + Value{Value::Kind::kDouble, series->value}.ToString() : ""));
  }
  if (left_out_ != 0) text += std::to_string(left_out_) + " more values are left out: narrow the filter.\n";
  text += std::ranges::count(takings_, 0) == 0 ? "\nEvery rule takes something.\n" : "\nRules that take nothing:\n";
  for (std::size_t i = 0; i < takings_.size(); ++i) {
    if (takings_[i] == 0) text += Line("  " + NameOfRule(i) + ": " + rules.rule(i).pattern.value_or("no pattern"));
  }
  return text;
}

}  // namespace jvm_exporter
