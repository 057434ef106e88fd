#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "metrics/snapshot.h"

namespace jvm_exporter {

/// The part of a URL after the question mark.
class Query {
 public:
  explicit Query(std::string_view encoded);

  /// Keeps the families that `name[]` parameters name, or all if there are none. A family answers to its name in either
  /// format, and to the name of any of its samples.
  [[nodiscard]] Snapshot Filter(Snapshot all) const;

  /// Whether the JVM with these labels has each of the other parameters among them. One with no labels always does.
  [[nodiscard]] bool Selects(std::span<const prometheus::ClientMetric::Label> labels) const;

 private:
  std::vector<std::string> names_;
  std::vector<prometheus::ClientMetric::Label> labels_;
};

}  // namespace jvm_exporter
