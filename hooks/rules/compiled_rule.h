#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "hooks/rules/mbean_options.h"
#include "hooks/rules/place.h"
#include "hooks/rules/replacement.h"
#include "hooks/rules/rule_sample.h"

namespace jvm_exporter {

/// One rule, ready to match and to make samples.
class CompiledRule {
 public:
  struct Match {
    const Place& place;
    std::string_view subject;
    const Groups& groups;
    /// From `attributesAsLabels`.
    const Properties& more_labels;
  };

  /// Both must outlive it. Throws std::invalid_argument if the pattern is refused.
  CompiledRule(const Rule& rule, const MBeanOptions& options);

  [[nodiscard]] const Rule& rule() const { return rule_; }
  /// Null if it has none, and matches everything.
  [[nodiscard]] const Pattern* pattern() const { return pattern_ ? &*pattern_ : nullptr; }
  /// Why it can make no sample; otherwise empty.
  [[nodiscard]] const std::string& defect() const { return defect_; }
  [[nodiscard]] bool has_value() const { return rule_.value && !rule_.value->empty(); }

  Pattern::Outcome Try(std::string_view subject, Groups& groups) const;

  /// The rest need a rule without a defect.
  /// How far into the subject the groups that it uses go.
  [[nodiscard]] std::size_t Reach(const Groups& groups) const;
  /// For a rule that has a value. Nothing if that is no number.
  [[nodiscard]] std::optional<double> ValueOf(const Match& match) const;
  /// Nothing if the name is empty. Throws std::invalid_argument if two labels have one name.
  [[nodiscard]] std::optional<RuleSample> SampleOf(const Match& match) const;

 private:
  [[nodiscard]] std::string LabelsOf(const Match& match) const;

  const Rule& rule_;
  const MBeanOptions& options_;
  std::optional<Pattern> pattern_;
  std::optional<Replacement> name_, value_, help_;
  std::vector<std::pair<Replacement, Replacement>> labels_;
  std::string defect_;
};

}  // namespace jvm_exporter
