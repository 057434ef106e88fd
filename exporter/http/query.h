#pragma once

#include <functional>
#include <set>
#include <string>
#include <string_view>
#include <vector>

#include "metrics/model/snapshot.h"

namespace jvm_exporter {

/// The part of a URL after the question mark.
class Query {
 public:
  explicit Query(std::string_view encoded);

  /// The values of its `name[]` parameters.
  [[nodiscard]] const std::set<std::string, std::less<>>& names() const { return names_; }

  /// The value of another parameter; empty if it has none.
  [[nodiscard]] std::string ValueOf(std::string_view key) const;

  /// The same, and from then on it is no parameter.
  std::string Take(std::string_view key);

  /// Whether the JVM with these labels has each of the other parameters among them. One with no labels always does.
  [[nodiscard]] bool Selects(LabelSpan labels) const;

 private:
  std::set<std::string, std::less<>> names_;
  std::vector<Label> labels_;
};

}  // namespace jvm_exporter
