#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <string_view>

namespace jvm_exporter {

/// prometheus::MetricType with OpenMetrics's `info`, which prometheus-cpp 1.0 lacks.
enum class Type : std::uint8_t { kCounter, kGauge, kInfo, kSummary, kHistogram, kUntyped };

constexpr std::string_view TypeName(Type type) {
  constexpr std::array kNames = {"counter", "gauge", "info", "summary", "histogram", "untyped"};
  return kNames.at(static_cast<std::size_t>(type));
}

/// The declaration of a metric family, whose name is its identity. Each of our own is an `inline constexpr` that the
/// catalog lists; those of rules are in a SeriesList.
struct Family {
  static constexpr std::size_t kMaxLabels = 6;

  /// As in the Prometheus text format: a counter's ends in `_total`, an info's in `_info`.
  std::string_view name;
  Type type;
  /// Label names; those left over are empty. A rule's family declares none.
  std::array<std::string_view, kMaxLabels> labels;
  std::string_view help;

  /// The name in OpenMetrics metadata, which has no `_total` or `_info`.
  [[nodiscard]] constexpr std::string_view stem() const {
    const bool has_suffix = type == Type::kInfo || (type == Type::kCounter && name.ends_with("_total"));
    return has_suffix ? name.substr(0, name.rfind('_')) : name;
  }

  /// The base unit that the name ends in; empty if there is none.
  [[nodiscard]] constexpr std::string_view unit() const {
    const std::size_t last_gap = stem().rfind('_');
    const std::string_view last_word = last_gap != std::string_view::npos ? stem().substr(last_gap + 1) : "";
    return last_word == "bytes" || last_word == "seconds" || last_word == "ratio" ? last_word : "";
  }
};

}  // namespace jvm_exporter
