#pragma once

#include <cstdint>
#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "metrics/model/snapshot.h"

namespace jvm_exporter {

/// A family of counters, gauges or untyped series whose labels are written once, for many scrapes.
struct SeriesList {
  std::string name;
  Type type = Type::kUntyped;
  std::string help;
  /// Those of each series in turn, as the text formats have them between the braces.
  std::string labels;
  /// Where each series's labels end.
  std::vector<std::uint32_t> ends;

  [[nodiscard]] Family family() const { return {name, type, {}, help}; }
};

/// One reading of very many series. No family comes twice.
struct Prepared {
  std::vector<std::shared_ptr<const SeriesList>> families;
  /// Of each family's series in turn.
  std::vector<double> values;
};

/// Adds `name="value"` to the labels of one series. The value is valid text.
void AppendLabel(std::string& labels, std::string_view name, std::string_view value);
/// The inverse, for all of one series's labels.
std::vector<Label> ParseLabels(std::string_view labels);

}  // namespace jvm_exporter
