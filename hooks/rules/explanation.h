#pragma once

#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

#include "hooks/rules/rule_set.h"
#include "hooks/rules/series_table.h"

namespace jvm_exporter {

/// What became of each value in one pass, for someone who is writing rules.
class Explanation {
 public:
  /// It shows only the values whose text has `filter` in it.
  Explanation(std::string filter, std::size_t rule_count) : filter_(std::move(filter)), takings_(rule_count) {}

  /// `subject` is what a plain rule sees. `series` may be null; if not, it must stay in the table until Text.
  void Add(std::string subject, const Decision& decision, const SeriesTable::Series* series);
  /// For an attribute that gave no value.
  void AddNothing(std::string head, std::string why);

  /// After the table has been published.
  [[nodiscard]] std::string Text(const RuleSet& rules) const;

 private:
  struct Entry {
    std::string subject;
    std::string rule;
    /// Why there is none, if there is none.
    std::string why;
    const SeriesTable::Series* series = nullptr;
  };

  void Keep(Entry entry);

  std::string filter_;
  std::vector<std::size_t> takings_;
  std::vector<Entry> entries_;
  std::size_t left_out_ = 0;
};

}  // namespace jvm_exporter
