#include "hooks/rules/compiled_rule.h"

#include <algorithm>
#include <stdexcept>

#include "hooks/rules/names.h"
#include "metrics/model/prepared.h"

namespace jvm_exporter {

CompiledRule::CompiledRule(const Rule& rule, const MBeanOptions& options) : rule_(rule), options_(options) {
  if (rule.pattern) pattern_.emplace(*rule.pattern);
  try {
    if (rule.name) name_.emplace(*rule.name, pattern());
    if (has_value()) value_.emplace(rule.value.value_or(""), pattern());
    if (rule.help) help_.emplace(*rule.help, pattern());
    for (const auto& [name, value] : rule.labels.value_or(TextMap{})) {
      labels_.emplace_back(Replacement(name, pattern()), Replacement(value, pattern()));
    }
  } catch (const std::invalid_argument& error) {
    defect_ = error.what();
  }
}

Pattern::Outcome CompiledRule::Try(std::string_view subject, Groups& groups) const {
  if (pattern_) return pattern_->Match(subject, groups);
  groups.assign(1, {0, static_cast<std::uint32_t>(subject.size())});
  return Pattern::Outcome::kMatch;
}

std::size_t CompiledRule::Reach(const Groups& groups) const {
  std::size_t reach = 0;
  for (const auto* text : {&name_, &value_, &help_}) {
    if (*text) reach = std::max(reach, (*text)->Reach(groups));
  }
  for (const auto& [name, value] : labels_) reach = std::max({reach, name.Reach(groups), value.Reach(groups)});
  return reach;
}

std::optional<double> CompiledRule::ValueOf(const Match& match) const {
  return value_ ? ParseJavaDouble(value_->Expand(match.subject, match.groups)) : std::nullopt;
}

std::optional<RuleSample> CompiledRule::SampleOf(const Match& match) const {
  const auto& [place, subject, groups, more_labels] = match;
  RuleSample sample;
  sample.name =
      SafeName(name_ ? name_->Expand(subject, groups) : place.DefaultName(rule_.snake_case), options_.lowercase_names);
  if (sample.name.empty()) return std::nullopt;
  const bool is_counter = rule_.type == "COUNTER" || (options_.infer_counters && sample.name.ends_with("_total"));
  sample.type = is_counter ? Type::kCounter : rule_.type == "GAUGE" ? Type::kGauge : Type::kUntyped;
  sample.help = help_ ? help_->Expand(subject, groups) : place.DefaultHelp();
  sample.labels = LabelsOf(match);
  sample.origin = subject.substr(0, subject.rfind(':'));
  return sample;
}

std::string CompiledRule::LabelsOf(const Match& match) const {
  Properties labels = match.more_labels;
  if (!name_) labels.insert(labels.end(), match.place.DefaultLabels().begin(), match.place.DefaultLabels().end());
  for (const auto& [name, value] : labels_) {
    std::pair label(name.Expand(match.subject, match.groups), value.Expand(match.subject, match.groups));
    if (!label.second.empty()) labels.push_back(std::move(label));
  }
  for (auto& [name, value] : labels) {
    name = SafeName(name, options_.lowercase_label_names);
    std::ranges::replace(name, ':', '_');
  }
  std::ranges::sort(labels);
  std::string text;
  std::string_view last;
  for (const auto& [name, value] : labels) {
    if (name.empty()) continue;
    if (std::exchange(last, name) == name) throw std::invalid_argument("it gives two labels the name '" + name + "'");
    if (name.starts_with("__")) throw std::invalid_argument("the label '" + name + "' is one of Prometheus's own");
    AppendLabel(text, name, value);
  }
  return text;
}

}  // namespace jvm_exporter
