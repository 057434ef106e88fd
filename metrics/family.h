#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <string_view>

namespace jvm_exporter {

enum class Type : std::uint8_t { kCounter, kGauge, kInfo, kSummary, kHistogram };

/// The one declaration of a metric family. Its address is its identity, so each is an `inline constexpr` in catalog/.
struct Family {
  static constexpr std::size_t kMaxLabels = 6;

  /// As in the Prometheus text format: a counter's ends in `_total`, an info's in `_info`.
  std::string_view name;
  Type type;
  /// Label names; those left over are empty.
  std::array<std::string_view, kMaxLabels> labels;
  std::string_view help;

  /// The name in OpenMetrics metadata, which has no `_total` or `_info`.
  [[nodiscard]] constexpr std::string_view stem() const {
    return type == Type::kCounter || type == Type::kInfo ? name.substr(0, name.rfind('_')) : name;
  }

  /// The base unit that the name ends in; empty if there is none.
  [[nodiscard]] constexpr std::string_view unit() const {
    const std::string_view last_word = stem().substr(stem().rfind('_') + 1);
    return last_word == "bytes" || last_word == "seconds" || last_word == "ratio" ? last_word : "";
  }
};

}  // namespace jvm_exporter
