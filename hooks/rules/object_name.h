#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace jvm_exporter {

using Properties = std::vector<std::pair<std::string, std::string>>;

/// The name of an MBean, or a pattern of names, as javax.management.ObjectName has them. Java's own matching would
/// leave some 600 bytes in each of the application's names for good.
class ObjectName {
 public:
  /// Throws std::invalid_argument with the remedy.
  explicit ObjectName(std::string_view text);

  [[nodiscard]] const std::string& text() const { return text_; }
  [[nodiscard]] const std::string& domain() const { return domain_; }
  /// In the order in which they were written, with any quotes.
  [[nodiscard]] const Properties& properties() const { return properties_; }

  /// Whether this, as a pattern, selects `name`.
  [[nodiscard]] bool Selects(const ObjectName& name) const;
  /// Whether the two differ in nothing but the order of their properties.
  [[nodiscard]] bool IsSameAs(const ObjectName& name) const;

  bool operator==(const ObjectName&) const = default;

 private:
  std::string text_, domain_;
  Properties properties_;
  bool allows_more_ = false;
};

std::optional<std::string_view> FindProperty(const Properties& properties, std::string_view key);

}  // namespace jvm_exporter
