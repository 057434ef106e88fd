#pragma once

#include <string>

#include "metrics/model/family.h"

namespace jvm_exporter {

/// What a rule makes of a value, but for the number.
struct RuleSample {
  /// Valid, and with any suffix that the rule gave it.
  std::string name;
  Type type = Type::kUntyped;
  std::string help;
  /// As in a SeriesList, sorted by name.
  std::string labels;
  /// The value of `_objectname`, which tells apart samples that would otherwise be one series.
  std::string origin;
};

}  // namespace jvm_exporter
