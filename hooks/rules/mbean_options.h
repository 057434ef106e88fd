#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "hooks/rules/object_name.h"
#include "hooks/rules/value.h"

// jmx_exporter's keys, as the file has them.

namespace jvm_exporter {

using TextMap = std::map<std::string, std::string>;

struct Rule {
  std::optional<std::string> pattern{}, name{}, value{}, help{};
  std::optional<TextMap> labels{};
  double value_factor = 1;
  std::string type = "UNTYPED";
  bool snake_case = false;
  bool cache = false;

  bool operator==(const Rule&) const = default;
};

struct Customizer {
  struct Filter {
    std::string domain;
    TextMap properties;

    bool operator==(const Filter&) const = default;
  };

  struct ExtraMetric {
    std::string name;
    Value value;
    std::optional<std::string> description;

    bool operator==(const ExtraMetric&) const = default;
  };

  Filter filter;
  std::vector<std::string> attributes_as_labels;
  std::vector<ExtraMetric> extra_metrics;

  bool operator==(const Customizer&) const = default;
};

struct MBeanOptions {
  /// Each is a valid ObjectName.
  using Names = std::optional<std::vector<std::string>>;
  using AttributesByName = std::map<std::string, std::vector<std::string>>;

  /// Whether MBeans are read at all.
  bool enabled = false;
  std::vector<Rule> rules = {Rule{}};
  bool lowercase_names = false, lowercase_label_names = false, infer_counters = false;
  Names include, whitelist, exclude, blacklist;
  AttributesByName include_attributes, exclude_attributes;
  bool exclude_unsupported = true;
  bool exclude_jvm_metrics = false;
  std::vector<Customizer> customizers;
  std::int64_t start_delay_seconds = 0;
  bool explain = false;

  [[nodiscard]] const Names& included() const { return include ? include : whitelist; }
  [[nodiscard]] const Names& excluded() const { return exclude ? exclude : blacklist; }

  bool operator==(const MBeanOptions&) const = default;
};

}  // namespace jvm_exporter
